import { and, desc, eq, isNull, notInArray } from "drizzle-orm";
import { version } from "../../../package.json";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { type Refusal, refuse } from "../../../protocol/refusal.ts";
import type { Runner, RunnerDetails } from "../../../protocol/runners.ts";
import { iso, MINUTE } from "../../../protocol/time.ts";
import { isOlder, OLDEST_RUNNER } from "../../../protocol/versions.ts";
import { repositoryName } from "../../../protocol/words.ts";
import { appendEvent } from "../events/events.ts";
import { clearProblem, raiseProblem } from "../events/problems.ts";
import { readSettings, setRepository } from "../settings/settings.ts";
import type { LedgerContext } from "./context.ts";
import { isFree, liveRuns } from "./queries.ts";
import { runners } from "./schema.ts";

/** A poll costs a written row only this often. */
const NOTE_PRESENCE_EVERY_MS = MINUTE;
/** While its socket shows that it is there, the row only tells when it was last seen if that socket goes silent. */
const NOTE_CONNECTED_EVERY_MS = 10 * MINUTE;
/** How long a runner without a socket counts as online after it was last noted. */
const ONLINE_FOR_MS = 2.5 * MINUTE;

const named = (name: string) => eq(runners.name, name);
const findRunner = ({ db }: LedgerContext, name: string) => db.select().from(runners).where(named(name)).get();
const problemKey = (name: string) => `runner-out-of-service:${name}`;

/** A client that never checks in has no version, and is served as one that knows only the core of the interface. */
function updateFor(details: RunnerDetails | null): Runner["update"] {
  if (!details || !isOlder(details.version, version)) return null;
  return isOlder(details.version, OLDEST_RUNNER) ? "required" : "available";
}

export function listRunners(ctx: LedgerContext): Runner[] {
  const connected = ctx.connectedRunners();
  const live = liveRuns(ctx).filter((run) => !isFree(run));
  return ctx.db
    .select()
    .from(runners)
    .orderBy(runners.name)
    .all()
    .map((row) => {
      const lastSeenAt = connected.has(row.name) ? ctx.now : row.lastSeenAt;
      const presence = ctx.now - lastSeenAt < ONLINE_FOR_MS ? "online" : "offline";
      return {
        ...row,
        state: row.outOfService ? "out-of-service" : presence,
        update: updateFor(row.details),
        liveRuns: live.filter((run) => run.runner === row.name).length,
        lastSeenAt: iso(lastSeenAt),
      };
    });
}

function requireRunner(ctx: LedgerContext, name: string): Runner {
  const runner = listRunners(ctx).find((each) => each.name === name);
  if (!runner) throw refuse("not-found", `This board has no runner "${name}".`);
  return runner;
}

/** Notes that a runner is there, and says whether it may take jobs. */
export function notePresence(ctx: LedgerContext, name: string): { inService: boolean; tooOld: Refusal | null } {
  const row = findRunner(ctx, name);
  const absentMs = ctx.now - (row?.lastSeenAt ?? 0);
  const isConnected = () => ctx.connectedRunners().has(name);
  if (!row) register(ctx, name);
  else if (absentMs >= NOTE_CONNECTED_EVERY_MS || (absentMs >= NOTE_PRESENCE_EVERY_MS && !isConnected()))
    ctx.db.update(runners).set({ lastSeenAt: ctx.now }).where(named(name)).run();

  const cameOnline = !row || (absentMs >= ONLINE_FOR_MS && !isConnected());
  if (cameOnline) appendEvent(ctx, "runner.changed", null, { name });
  return { inService: !row?.outOfService, tooOld: row ? turnAwayIfTooOld(ctx, row) : null };
}

/** The refusal is for returning, so that the problem is kept. Every release's runner ends on it, and prints it. */
function turnAwayIfTooOld(ctx: LedgerContext, row: typeof runners.$inferSelect): Refusal | null {
  if (updateFor(row.details) !== "required") return null;
  const why =
    `It is at Signalbox ${row.details?.version}, and this control plane (${version}) needs ${OLDEST_RUNNER} or later. ` +
    "Update Signalbox on the runner's machine, then start the runner again.";
  if (row.outOfService !== why) {
    clearProblem(ctx, problemKey(row.name));
    takeOutOfService(ctx, row.name, why, "is too old");
  }
  return refuse("runner-too-old", `Runner ${row.name} is too old. ${why}`);
}

/** Past the limit, the runner that was seen longest ago makes room. */
function register({ db, now }: LedgerContext, name: string): void {
  const kept = db.select({ name: runners.name }).from(runners).orderBy(desc(runners.lastSeenAt));
  db.delete(runners)
    .where(and(notInArray(runners.name, kept.limit(limits.runnersPerBoard - 1)), isNull(runners.outOfService)))
    .run();
  db.insert(runners).values({ name, lastSeenAt: now }).run();
}

/** A runner whose socket closes may go on by polling, so it stays online for a while. */
export function noteDeparture(ctx: LedgerContext, name: string): void {
  if (ctx.connectedRunners().has(name)) return;
  ctx.db.update(runners).set({ lastSeenAt: ctx.now }).where(named(name)).run();
  appendEvent(ctx, "runner.changed", null, { name });
}

export function checkIn(ctx: LedgerContext, { name, repository, details }: Input<"checkIn">): Runner | Refusal {
  const expected = readSettings(ctx).repository;
  if (expected === null) setRepository(ctx, repository);
  else if (expected !== repository) {
    throw refuse(
      "wrong-repository",
      `This board works on ${repositoryName(expected)}, but the runner is beside ${repositoryName(repository)}. ` +
        "Start it in the right repository, or clear the repository in the board's settings.",
    );
  }
  if (!findRunner(ctx, name)) register(ctx, name);
  ctx.db.update(runners).set({ details, lastSeenAt: ctx.now }).where(named(name)).run();
  return resumeRunner(ctx, { name });
}

export function takeOutOfService(ctx: LedgerContext, name: string, why: string, how = "is out of service"): void {
  ctx.db.update(runners).set({ outOfService: why }).where(named(name)).run();
  appendEvent(ctx, "runner.changed", null, { name });
  raiseProblem(ctx, {
    key: problemKey(name),
    severity: "critical",
    title: `Runner ${name} ${how}`,
    detail: why,
  });
}

export function resumeRunner(ctx: LedgerContext, { name }: { name: string }): Runner | Refusal {
  const row = findRunner(ctx, name);
  return (row && turnAwayIfTooOld(ctx, row)) ?? putInService(ctx, name);
}

function putInService(ctx: LedgerContext, name: string): Runner {
  ctx.db.update(runners).set({ outOfService: null }).where(named(name)).run();
  appendEvent(ctx, "runner.changed", null, { name });
  clearProblem(ctx, problemKey(name));
  return requireRunner(ctx, name);
}

export function forgetRunner(ctx: LedgerContext, input: Input<"forgetRunner">): null {
  putInService(ctx, input.name);
  ctx.db.delete(runners).where(named(input.name)).run();
  return null;
}
