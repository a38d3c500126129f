import type { Input, StoredReply } from "../../../protocol/operations.ts";
import { iso, SECOND } from "../../../protocol/time.ts";
import { randomId } from "../../runtime/context.ts";
import { appendEvent } from "../events/events.ts";
import { newestComments } from "../tickets/comments.ts";
import { nextReservationUsd, reserve } from "./budget.ts";
import { asRunner, kindOf, type LedgerContext } from "./context.ts";
import { cancelJob } from "./ending.ts";
import { whyMoot } from "./premise.ts";
import { readyJobs, updateJob } from "./queries.ts";
import { listRunners, notePresence } from "./runners.ts";
import { type JobRow, runs } from "./schema.ts";
import { type BoardLoad, loadBoard, loadTicket, whyHalted, whyNoRoom, whyWaiting } from "./waiting.ts";

/** How long a retry is kept for the runner that has its worktree and conversation. */
export const PREFERENCE_MS = 10 * SECOND;

/** No process starts without this: every check, the attempt, the fence and the reservation are one transaction. */
export function claim(ctx: LedgerContext, { runner, kinds }: Input<"claim">): StoredReply<"claim"> {
  const { inService } = notePresence(ctx, runner);
  const board = loadBoard(ctx);
  const onlyUrgent = !inService || whyHalted(board) !== null || whyNoRoom(board, ctx.now) !== null;

  for (const job of readyJobs(ctx)) {
    if (onlyUrgent && !job.urgent) return null;
    if (!kinds.includes(job.kind) || isKeptForAnother(ctx, job, runner)) continue;
    if (whyWaiting(job, loadTicket(ctx, job), board, ctx.now)) continue;

    const moot = whyMoot(ctx, job);
    if (moot === null) return startRun(asRunner(ctx, runner), job, runner, board);
    cancelJob(ctx, job, moot);
  }
  return null;
}

function isKeptForAnother(ctx: LedgerContext, { preferredRunner, nextAttemptAt }: JobRow, runner: string): boolean {
  if (preferredRunner === null || preferredRunner === runner || ctx.now >= nextAttemptAt + PREFERENCE_MS) return false;
  const inService = listRunners(ctx).some(({ name, state }) => name === preferredRunner && state === "online");
  return inService && ctx.connectedRunners().has(preferredRunner);
}

function startRun(ctx: LedgerContext, ready: JobRow, runner: string, { policy, today }: BoardLoad) {
  const id = randomId(ctx);
  const attempt = ready.attempts + 1;
  const job = updateJob(ctx, ready, { state: "running", attempts: attempt, fence: ready.fence + 1, lastRunId: id });
  const { kind, ticketId, agent, fence } = job;

  const started = { jobId: job.id, runId: id, agent, runner, attempt };
  const startSeq = appendEvent({ ...ctx, causeSeq: job.cause.eventSeq }, "run.started", ticketId, started);
  const brief = kindOf(ctx, job).start({ ...ctx, causeSeq: startSeq }, job, runner);

  const { leaseSeconds } = policy;
  const expiresAt = ctx.now + leaseSeconds * SECOND;
  const budgetUsd = job.urgent ? 0 : nextReservationUsd(policy, today);
  if (!job.urgent) reserve(ctx, budgetUsd);
  ctx.db
    .insert(runs)
    .values({
      ...{ id, jobId: job.id, ticketId, agent, runner, attempt, fence, startSeq, expiresAt, budgetUsd },
      state: "running",
      heardCommentId: ticketId === null ? 0 : (newestComments(ctx, ticketId, 1)[0]?.id ?? 0),
      startedAt: ctx.now,
    })
    .run();

  const leased = { id: job.id, kind, ticketId, agent, attempt };
  return { id, fence, leaseSeconds, expiresAt: iso(expiresAt), budgetUsd, job: leased, brief };
}
