import { signalbox } from "../../../protocol/actors.ts";
import type { JobState } from "../../../protocol/jobs.ts";
import { findReason } from "../../../protocol/reasons.ts";
import { codeBlock, plural } from "../../../protocol/words.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { clearProblem, raiseProblem } from "../events/problems.ts";
import { addComment } from "../tickets/comments.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { moveToRole } from "../tickets/write.ts";
import { type LedgerContext, lineageOf, onBehalfOf } from "./context.ts";
import { flushLog } from "./logs.ts";
import { findRun, updateJob, updateRun } from "./queries.ts";
import type { JobRow, RunRow } from "./schema.ts";

export function endRun(ctx: LedgerContext, run: RunRow, ending: Pick<RunRow, "state"> & Partial<RunRow>): RunRow {
  const ended = updateRun(ctx, run, { ...ending, ...flushLog(ctx, { ...run, ...ending }), endedAt: ctx.now });
  const { jobId, id: runId, state, reason } = ended;
  appendEvent({ ...ctx, causeSeq: run.startSeq }, "run.ended", run.ticketId, { jobId, runId, state, reason });
  return ended;
}

export function endJob(ctx: LedgerContext, job: JobRow, state: JobState, reason: string | null): JobRow {
  const ended = updateJob(ctx, job, { state, endReason: reason, endedAt: ctx.now });
  appendEvent({ ...ctx, lineage: lineageOf(job) }, "job.ended", ended.ticketId, { jobId: job.id, state, reason });
  if (state === "succeeded" && job.ticketId === null) clearProblem(ctx, automationJobsKey(job.cause.automationId));
  return ended;
}

/** Ends the live run for no fault of its own, so that the job starts again from a new brief. */
export function restartJob(ctx: LedgerContext, job: JobRow, why: string): void {
  cancelRun(ctx, job, why);
  updateJob(ctx, job, { state: "ready", attempts: job.attempts - 1, readySince: ctx.now, nextAttemptAt: ctx.now });
}

export function cancelJob(ctx: LedgerContext, job: JobRow, why: string): JobRow {
  cancelRun(ctx, job, why);
  return endJob(ctx, job, "cancelled", why);
}

function cancelRun(ctx: LedgerContext, job: JobRow, why: string): void {
  const run = job.state === "running" ? findRun(ctx, job.lastRunId) : undefined;
  if (run) {
    endRun(ctx, run, { state: "cancelled", summary: why });
    ctx.signals.push({ type: "renew", runId: run.id });
  }
}

/** "…: the Claude API is overloaded.", then the runner's own words, then what to do. */
export function explain(opening: string, run: RunRow): string {
  const { cause = "the run failed", advice = "Retry from the ticket." } = findReason(run.reason) ?? {};
  return [`${opening}: ${cause}.`, run.summary && codeBlock(run.summary), advice].filter(Boolean).join("\n\n");
}

const failureKey = (ticketId: number) => `job-failed:ticket-${ticketId}`;
/** However often an automation's jobs fail, that is one problem, until one of them succeeds. */
export const automationJobsKey = (automationId: string | null) => `job-failed:automation-${automationId}`;

/** The only way for a job to fail, so that each failure has exactly one escalation. */
export function failJob(board: LedgerContext, job: JobRow, run: RunRow): JobRow {
  const ctx = onBehalfOf({ ...board, causeSeq: run.startSeq }, job, signalbox);
  const failed = endJob(ctx, job, "failed", findReason(run.reason)?.cause ?? run.summary ?? "the run failed");
  // With neither a ticket nor an automation, whoever proposed it tells of its failure.
  if (job.ticketId === null && job.cause.automationId === null) return failed;

  const ticket = findTicket(ctx, job.ticketId);
  const after = `after ${plural(job.attempts, "failed run")}`;
  if (!ticket) {
    const title = `A job of the automation "${job.cause.automationId}" failed`;
    const detail = explain(`Job ${job.id} gave up ${after}`, run);
    raiseProblem(ctx, { key: automationJobsKey(job.cause.automationId), severity: "warning", title, detail });
    return failed;
  }

  const news = `Ticket #${ticket.id} ${block(ctx, ticket) ? "is blocked" : "is done, but a job on it gave up"}`;
  const detail = explain(`${news} ${after}`, run);
  addComment(ctx, ticket.id, detail, true);
  const title = `${news}: ${ticket.title}`;
  raiseProblem(ctx, { key: failureKey(ticket.id), severity: "warning", title, detail, ticketId: ticket.id });
  return failed;
}

/** Moves a ticket to Blocked, and says whether it did. What goes wrong afterwards does not undo a finished ticket. */
export function block(ctx: LedgerContext, ticket: TicketRow): boolean {
  if (roleOf(ctx, ticket) === "done") return false;
  moveToRole(ctx, ticket, "blocked");
  return true;
}

/** A failure has been dealt with once its ticket gets a new job, is moved by someone, or is deleted. */
export function clearFailure(ctx: LedgerContext, event: FreshEvent): void {
  const stillBlocked = event.type === "ticket.changed" && (!event.data.status || event.actor.kind === "system");
  if (event.ticketId !== null && !stillBlocked) clearProblem(ctx, failureKey(event.ticketId));
}
