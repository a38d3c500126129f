/**
 * Keeps the invariant for jobs that wait: each has a time at which it is looked at again, and a person is told when
 * it has waited too long. One deadline serves the whole queue, so a long queue costs no more written rows than a
 * short one, and an empty one sets no alarm.
 */

import type { Wait } from "../../../protocol/jobs.ts";
import { DAY, earliest, MINUTE, SECOND } from "../../../protocol/time.ts";
import type { Chore } from "../../runtime/context.ts";
import { prepared } from "../../runtime/prepared.ts";
import { clearProblem, type NewProblem, problemKeys, raiseProblem } from "../events/problems.ts";
import { getPolicy } from "../settings/settings.ts";
import { brakeProblem, countBlocked, describeBrake, ledgerBrakes, whyBreakerOpen } from "./brakes.ts";
import { PREFERENCE_MS } from "./claim.ts";
import type { LedgerContext } from "./context.ts";
import { cancelJob } from "./ending.ts";
import { hasExpired, NOT_TAKEN } from "./premise.ts";
import { readyJobs } from "./queries.ts";
import { type JobRow, queueWatch } from "./schema.ts";
import { countReadyJobs, explainWaits } from "./views.ts";
import { type BoardLoad, loadBoard } from "./waiting.ts";

const PREFIX = "waiting:";
/** Lets a burst of changes share one look, and lets a runner take a new job before anyone looks at it. */
const SETTLE_MS = SECOND;
/** A look reads the whole queue, so a long one is looked at less often, and an edit costs the same on any board. */
const LONG_QUEUE = { jobs: 100, settleMs: 5 * MINUTE };

const titles: Record<Wait["kind"] | "unclaimed", string> = {
  budget: "Today's budget is used up, with work waiting",
  "no-runner": "No runner is online, with work waiting",
  unclaimed: "No runner takes the waiting work",
  halt: "Work is waiting behind a halt",
  backoff: "A job has been backing off for a day",
  deferred: "A job has been put off for a day",
  "ticket-busy": "A job has waited a day for its ticket",
  dependency: "A job has waited a day for another ticket",
  scheduled: "A job has waited a day past its date",
  approval: "A job has waited a day for an approval",
  brake: "A job has waited a day behind a brake",
  group: "A job has waited a day for its concurrency group",
  concurrency: "A job has waited a day for its turn",
};

const isUntaken = (wait: Wait | null) => wait === null || wait.kind === "no-runner";

/** When a person should hear of a job that something forbids to start. */
function patienceEndsAt(job: JobRow, wait: Wait | null, { policy, running }: BoardLoad): number {
  // What live runs have reserved may yet come back.
  if (wait?.kind === "budget" && running.length === 0) return job.readySince;
  if (wait?.brake?.startsWith("agent-") && !running.some(({ agent }) => agent === job.agent)) return job.readySince;
  if (wait?.brake?.startsWith("ticket-")) return job.readySince;
  // A halt that ends by itself has given its own notice, and a date was a person's choice.
  if (wait?.until && (wait.kind === "halt" || wait.kind === "scheduled")) {
    return Date.parse(wait.until) + policy.stuckSeconds * SECOND;
  }
  return job.readySince + DAY;
}

const ownProblems = (ctx: LedgerContext) =>
  [PREFIX, ...ledgerBrakes.map(brakeProblem)].flatMap((prefix) => problemKeys(ctx, prefix));

const stored = prepared((db) => db.select().from(queueWatch));

const readWatch = (ctx: LedgerContext) => stored(ctx).get();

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
  const length = countReadyJobs(ctx, LONG_QUEUE.jobs);
  if (length > 0) ctx.signals.push({ type: "work" });

  const watch = readWatch(ctx);
  const needsLook = length > 0 || ownProblems(ctx).length > 0 || whyBreakerOpen(countBlocked(ctx), getPolicy(ctx));
  const settleMs = length < LONG_QUEUE.jobs ? SETTLE_MS : LONG_QUEUE.settleMs;
  const dueAt = needsLook ? earliest([watch?.dueAt, ctx.now + settleMs]) : null;
  const untakenSince = ctx.events.some(({ type }) => type === "run.started") ? null : (watch?.untakenSince ?? null);
  if (dueAt !== (watch?.dueAt ?? null) || untakenSince !== (watch?.untakenSince ?? null))
    setWatch(ctx, dueAt, untakenSince);
}

export const watchQueue: Chore<LedgerContext> = {
  dueAt: (ctx) => readWatch(ctx)?.dueAt ?? null,

  run(ctx) {
    for (const job of [...readyJobs(ctx)]) if (hasExpired(job, ctx.now)) cancelJob(ctx, job, NOT_TAKEN);

    const board = loadBoard(ctx);
    const stuckMs = board.policy.stuckSeconds * SECOND;
    const waitOf = explainWaits(ctx);
    const queue = [...readyJobs(ctx)].map((job) => ({ job, wait: waitOf(job) }));
    const untakenSince = queue.some(({ wait }) => isUntaken(wait)) ? (readWatch(ctx)?.untakenSince ?? ctx.now) : null;
    if (untakenSince !== null) ctx.signals.push({ type: "work" });

    const overdue = new Map<string, NewProblem>();
    const breaker = whyBreakerOpen(board.blocked, board.policy);
    if (breaker) overdue.set(brakeProblem("blocked"), describeBrake(breaker));

    const moments: number[] = [];
    for (const { job, wait } of queue) {
      const toldAt = isUntaken(wait) ? (untakenSince ?? ctx.now) + stuckMs : patienceEndsAt(job, wait, board);
      const problem = describe(job, wait);
      if (toldAt <= ctx.now && !overdue.has(problem.key)) overdue.set(problem.key, problem);

      // A runner can go without a word, so even a wait with no end in sight is looked at again.
      moments.push(toldAt, job.nextAttemptAt, ctx.now + stuckMs);
      if (wait?.until) moments.push(Date.parse(wait.until));
      if (job.expiresAt) moments.push(job.expiresAt);
      if (job.preferredRunner) moments.push(job.nextAttemptAt + PREFERENCE_MS);
    }

    for (const key of ownProblems(ctx)) if (!overdue.has(key)) clearProblem(ctx, key);
    for (const problem of overdue.values()) raiseProblem(ctx, problem);
    setWatch(ctx, earliest(moments.filter((time) => time > ctx.now)), untakenSince);
  },
};

function describe(job: JobRow, wait: Wait | null): NewProblem {
  if (wait?.brake) return describeBrake(wait, job);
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
