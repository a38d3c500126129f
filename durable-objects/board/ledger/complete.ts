import { signalbox } from "../../../protocol/actors.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import type { Refusal } from "../../../protocol/refusal.ts";
import { appendEvent } from "../events/events.ts";
import { columnWithId } from "../tickets/columns.ts";
import { findTicket } from "../tickets/read.ts";
import { settleCost } from "./budget.ts";
import { asRunner, type LedgerContext } from "./context.ts";
import { proposeRetry } from "./controls.ts";
import { endRun } from "./ending.ts";
import { holdsLease, leaseLost, storeProgress } from "./lease.ts";
import { storeLog } from "./logs.ts";
import { followUp, MAX_SLEEP_REFUNDS } from "./outcome.ts";
import { newestJobOn, requireJob, requireRun, updateJob, updateRun } from "./queries.ts";
import type { JobRow, RunRow } from "./schema.ts";
import { showRun } from "./views.ts";

type Completion = Input<"completeRun">;

export function completeRun(board: LedgerContext, input: Completion): Reply<"completeRun"> | Refusal {
  const run = requireRun(board, input.id);
  const ctx = asRunner({ ...board, causeSeq: run.startSeq }, run.runner);
  const job = requireJob(ctx, run.jobId);
  if (holdsLease(run, input.fence, ctx.now)) return accept(ctx, job, run, input);

  if (run.fence === input.fence) {
    if (run.state === input.outcome) return { run: showRun(ctx, run), jobState: job.state };
    if (run.lateResult === null && (run.state === "unknown" || run.state === "cancelled"))
      keepNote(ctx, job, run, input);
  }
  return leaseLost(run, input.fence);
}

const summaryOf = ({ summary, report }: Completion) => summary ?? report?.summary;

function accept(ctx: LedgerContext, job: JobRow, live: RunRow, input: Completion): Reply<"completeRun"> {
  const { outcome, reason, report, denials, change, costUsd = 0, retryAt, result } = input;
  const run = endRun(ctx, live, {
    ...{ state: outcome, reason, summary: summaryOf(input), report, denials, change },
    ...storeProgress(ctx, live, input),
    ...settleCost(ctx, live, costUsd),
  });
  const { state } = followUp(ctx, job, run, {
    retryAt: retryAt === undefined ? undefined : Date.parse(retryAt),
    result,
  });
  return { run: showRun(ctx, requireRun(ctx, run.id)), jobState: state };
}

/** A late result decides nothing. What it cost and what it saw are still true, and the next run is told of it. */
function keepNote(ctx: LedgerContext, job: JobRow, run: RunRow, input: Completion): void {
  const lateResult = [input.reason ?? input.outcome, summaryOf(input)].filter(Boolean).join(": ");
  updateRun(ctx, run, {
    lateResult,
    ...settleCost(ctx, run, input.costUsd ?? null),
    ...storeLog(ctx, run, input.log ?? []),
  });
  appendEvent(ctx, "run.reported-late", run.ticketId, { jobId: job.id, runId: run.id });
  if (input.reason === "slept" && run.state === "unknown") refundSleep({ ...ctx, actor: signalbox }, job, run);
}

/** Only on waking can a runner say that its silence was sleep, and by then the attempt has been counted. */
function refundSleep(ctx: LedgerContext, job: JobRow, run: RunRow): void {
  if (job.refunds >= MAX_SLEEP_REFUNDS) return;
  const refund = { attempts: job.attempts - 1, refunds: job.refunds + 1 };
  if (job.endedAt === null) {
    const wasLastRun = job.lastRunId === run.id;
    updateJob(ctx, job, { ...refund, ...(wasLastRun && { nextAttemptAt: ctx.now, preferredRunner: run.runner }) });
    return;
  }

  const ticket = findTicket(ctx, job.ticketId);
  if (!ticket || job.state !== "failed" || job.lastRunId !== run.id) return;
  const untouched =
    columnWithId(ctx, ticket.columnId).role === "blocked" &&
    ticket.assignee === job.premise?.assignee &&
    newestJobOn(ctx, ticket.id)?.id === job.id;
  if (untouched) updateJob(ctx, proposeRetry(ctx, ticket, job), refund);
}
