/**
 * Keeps the invariant for jobs that wait: each has a time at which it is looked at again, and a person is told when
 * it has waited too long. One deadline serves the whole queue, so a long queue costs no more written rows than a
 * short one, and an empty one sets no alarm.
 */

import type { Wait } from "../../../protocol/jobs.ts";
import type { Policy } from "../../../protocol/policy.ts";
import { DAY, earliest, SECOND } from "../../../protocol/time.ts";
import type { Chore } from "../../runtime/context.ts";
import { clearProblem, type NewProblem, problemKeys, raiseProblem } from "../events/problems.ts";
import { getPolicy } from "../settings/settings.ts";
import { PREFERENCE_MS } from "./claim.ts";
import type { LedgerContext } from "./context.ts";
import { cancelJob } from "./ending.ts";
import { hasExpired, NOT_TAKEN } from "./premise.ts";
import { liveRuns, readyJobs } from "./queries.ts";
import { type JobRow, queueWatch } from "./schema.ts";
import { explainWaits } from "./views.ts";

const PREFIX = "waiting:";
/** Lets a burst of changes share one look, and lets a runner take a new job before anyone looks at it. */
const SETTLE_MS = SECOND;

const titles: Record<Wait["kind"] | "unclaimed", string> = {
  budget: "Today's budget is used up, with work waiting",
  "no-runner": "No runner is online, with work waiting",
  unclaimed: "No runner takes the waiting work",
  halt: "Work is waiting behind a halt",
  backoff: "A job has been backing off for a day",
  deferred: "A job has been put off for a day",
  "ticket-busy": "A job has waited a day for its ticket",
  dependency: "A job has waited a day for another ticket",
  concurrency: "A job has waited a day for its turn",
};

const isUntaken = (wait: Wait | null) => wait === null || wait.kind === "no-runner";

/** When a person should hear of a job that something forbids to start. */
function patienceEndsAt(job: JobRow, wait: Wait | null, policy: Policy, hasLiveRuns: boolean): number {
  // What live runs have reserved may yet come back.
  if (wait?.kind === "budget" && !hasLiveRuns) return job.readySince;
  // A halt that ends by itself has given its own notice.
  if (wait?.kind === "halt" && wait.until) return Date.parse(wait.until) + policy.stuckSeconds * SECOND;
  return job.readySince + DAY;
}

const readWatch = ({ db }: LedgerContext) => db.select().from(queueWatch).get();

function setWatch({ db }: LedgerContext, dueAt: number | null, untakenSince: number | null): void {
  if (dueAt === null) {
    db.delete(queueWatch).run();
    return;
  }
  const watch = { dueAt, untakenSince };
  db.insert(queueWatch)
    .values({ id: 1, ...watch })
    .onConflictDoUpdate({ target: queueWatch.id, set: watch })
    .run();
}

/** Something happened that may let a job start, or change what one waits for. */
export function stirQueue(ctx: LedgerContext): void {
  const hasWork = !readyJobs(ctx).next().done;
  if (hasWork) ctx.signals.push({ type: "work" });

  const watch = readWatch(ctx);
  const needsLook = hasWork || problemKeys(ctx, PREFIX).length > 0;
  const dueAt = needsLook ? earliest([watch?.dueAt, ctx.now + SETTLE_MS]) : null;
  const untakenSince = ctx.events.some(({ type }) => type === "run.started") ? null : (watch?.untakenSince ?? null);
  if (dueAt !== (watch?.dueAt ?? null) || untakenSince !== (watch?.untakenSince ?? null))
    setWatch(ctx, dueAt, untakenSince);
}

export const watchQueue: Chore<LedgerContext> = {
  dueAt: (ctx) => readWatch(ctx)?.dueAt ?? null,

  run(ctx) {
    for (const job of [...readyJobs(ctx)]) if (hasExpired(job, ctx.now)) cancelJob(ctx, job, NOT_TAKEN);

    const policy = getPolicy(ctx);
    const stuckMs = policy.stuckSeconds * SECOND;
    const waitOf = explainWaits(ctx);
    const hasLiveRuns = liveRuns(ctx).length > 0;
    const queue = [...readyJobs(ctx)].map((job) => ({ job, wait: waitOf(job) }));
    const untakenSince = queue.some(({ wait }) => isUntaken(wait)) ? (readWatch(ctx)?.untakenSince ?? ctx.now) : null;
    if (untakenSince !== null) ctx.signals.push({ type: "work" });

    const overdue = new Map<string, NewProblem>();
    const moments: number[] = [];
    for (const { job, wait } of queue) {
      const toldAt = isUntaken(wait)
        ? (untakenSince ?? ctx.now) + stuckMs
        : patienceEndsAt(job, wait, policy, hasLiveRuns);
      const problem = describe(job, wait);
      if (toldAt <= ctx.now && !overdue.has(problem.key)) overdue.set(problem.key, problem);

      // A runner can go without a word, so even a wait with no end in sight is looked at again.
      moments.push(toldAt, job.nextAttemptAt, ctx.now + stuckMs);
      if (wait?.until) moments.push(Date.parse(wait.until));
      if (job.expiresAt) moments.push(job.expiresAt);
      if (job.preferredRunner) moments.push(job.nextAttemptAt + PREFERENCE_MS);
    }

    for (const key of problemKeys(ctx, PREFIX)) if (!overdue.has(key)) clearProblem(ctx, key);
    for (const problem of overdue.values()) raiseProblem(ctx, problem);
    setWatch(ctx, earliest(moments.filter((time) => time > ctx.now)), untakenSince);
  },
};

function describe(job: JobRow, wait: Wait | null): NewProblem {
  const kind = wait?.kind ?? "unclaimed";
  const why = wait?.message ?? "Nothing forbids it to start, but no runner has asked for it";
  const subject = job.ticketId === null ? `Job ${job.id}` : `Ticket #${job.ticketId}`;
  return {
    key: PREFIX + kind,
    severity: "warning",
    title: titles[kind],
    detail: `${subject} is first in line. ${why}.`,
  };
}
