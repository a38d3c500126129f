import type { Input, StoredReply } from "../../../protocol/operations.ts";
import type { Refusal } from "../../../protocol/refusal.ts";
import { iso, SECOND } from "../../../protocol/time.ts";
import { randomId } from "../../runtime/context.ts";
import { appendEvent } from "../events/events.ts";
import { getPolicy } from "../settings/settings.ts";
import { newestComments } from "../tickets/comments.ts";
import { findTicket } from "../tickets/read.ts";
import { reserve } from "./budget.ts";
import { asRunner, kindOf, type LedgerContext } from "./context.ts";
import { cancelJob } from "./ending.ts";
import { whyMoot } from "./premise.ts";
import { isFree, readyJobs, updateJob } from "./queries.ts";
import { listRunners, notePresence } from "./runners.ts";
import { type JobRow, runs } from "./schema.ts";
import { loadBoard, loadJob, reservationUsd, whyExcluded, whyHalted, whyNoRoom, whyWaiting } from "./waiting.ts";

/** How long a retry is kept for the runner that has its worktree and conversation. */
export const PREFERENCE_MS = 10 * SECOND;

/** No process starts without this: every check, the attempt, the fence and the reservation are one transaction. */
export function claim(
  ctx: LedgerContext,
  { runner, kinds, urgentKinds }: Input<"claim">,
): StoredReply<"claim"> | Refusal {
  const { inService, tooOld } = notePresence(ctx, runner);
  if (tooOld) return tooOld;
  const board = loadBoard(ctx);
  const stopsEven = (agent: string | null) => whyHalted(board, { agent, ticketId: null, isRepair: true }) !== null;
  const isStopped = !inService || stopsEven(null);
  const isFull = stopsEven("any") || whyNoRoom(board, ctx.now) !== null;

  // Urgent jobs come first in the queue and the other free ones next, so the first that is ruled out ends the search.
  for (const job of readyJobs(ctx)) {
    if ((isStopped && !job.urgent) || (isFull && !isFree(job))) return null;
    const isWanted = kinds.includes(job.kind) || (job.urgent && urgentKinds?.includes(job.kind));
    if (!isWanted || isKeptForAnother(ctx, job, runner)) continue;
    // Spares a long line of such jobs the reads below.
    if (job.nextAttemptAt > ctx.now || whyExcluded(job, board.running)) continue;
    const load = loadJob(ctx, job, board);
    if (whyWaiting(job, load, board, ctx.now)) continue;

    const moot = whyMoot(ctx, job);
    if (moot === null) return startRun(asRunner(ctx, runner), job, runner, reservationUsd(job, load, board));
    cancelJob(asRunner(ctx, runner), job, moot);
  }
  return null;
}

function isKeptForAnother(ctx: LedgerContext, { preferredRunner, nextAttemptAt }: JobRow, runner: string): boolean {
  if (preferredRunner === null || preferredRunner === runner || ctx.now >= nextAttemptAt + PREFERENCE_MS) return false;
  const inService = listRunners(ctx).some(({ name, state }) => name === preferredRunner && state === "online");
  return inService && ctx.connectedRunners().has(preferredRunner);
}

function startRun(ctx: LedgerContext, ready: JobRow, runner: string, budgetUsd: number) {
  const id = randomId(ctx);
  const attempt = ready.attempts + 1;
  const job = updateJob(ctx, ready, { state: "running", attempts: attempt, fence: ready.fence + 1, lastRunId: id });
  const { kind, ticketId, agent, fence } = job;

  const ticket = findTicket(ctx, ticketId);
  const started = { jobId: job.id, runId: id, agent, runner, attempt };
  const startSeq = appendEvent({ ...ctx, causeSeq: job.cause.eventSeq }, "run.started", ticketId, started);
  const brief = kindOf(ctx, job).start({ ...ctx, causeSeq: startSeq }, job, runner);

  const { leaseSeconds } = getPolicy(ctx);
  const expiresAt = ctx.now + leaseSeconds * SECOND;
  if (!isFree(job)) reserve(ctx, job, budgetUsd);
  ctx.db
    .insert(runs)
    .values({
      ...{ id, jobId: job.id, ticketId, agent, runner, attempt, fence, startSeq, expiresAt, budgetUsd },
      ...kindOf(ctx, job).keep?.(ctx, brief, ticket),
      state: "running",
      heardCommentId: ticketId === null ? 0 : (newestComments(ctx, ticketId, 1)[0]?.id ?? 0),
      startedAt: ctx.now,
    })
    .run();

  const leased = { id: job.id, kind, ticketId, agent, attempt, createdAt: iso(job.createdAt) };
  return { id, fence, leaseSeconds, expiresAt: iso(expiresAt), budgetUsd, job: leased, brief };
}
