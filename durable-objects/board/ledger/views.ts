import { and, desc, eq, inArray, lt, sql } from "drizzle-orm";
import type { Job, Wait } from "../../../protocol/jobs.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../../protocol/paging.ts";
import { findReason } from "../../../protocol/reasons.ts";
import type { Run } from "../../../protocol/runs.ts";
import { iso, isoOrNull } from "../../../protocol/time.ts";
import { isAmong } from "../../runtime/sql.ts";
import { findTicket } from "../tickets/read.ts";
import type { LedgerContext } from "./context.ts";
import { jobIsOpen, jobIsReady, requireJob, runIsLive, runsOf } from "./queries.ts";
import { listRunners } from "./runners.ts";
import { type JobRow, jobs, type RunRow, runs } from "./schema.ts";
import { loadBoard, loadJob, whyUnclaimed, whyWaiting } from "./waiting.ts";

/** Reads the board once, and then says of any job what it waits for. */
export function explainWaits(ctx: LedgerContext): (job: JobRow) => Wait | null {
  const board = loadBoard(ctx);
  const unclaimed = whyUnclaimed(listRunners(ctx));
  return (job) =>
    job.state === "ready" ? (whyWaiting(job, loadJob(ctx, job, board), board, ctx.now) ?? unclaimed) : null;
}

export function showJob(job: JobRow, waitingFor: Wait | null): Job {
  const { id, kind, ticketId, agent, state, attempts, cause, lastRunId, endReason } = job;
  const times = { createdAt: iso(job.createdAt), endedAt: isoOrNull(job.endedAt) };
  const { command = null } = (job.input ?? {}) as { command?: string };
  return { id, kind, ticketId, agent, command, state, attempts, waitingFor, cause, lastRunId, endReason, ...times };
}

export const showWithWait = (ctx: LedgerContext, job: JobRow) => showJob(job, explainWaits(ctx)(job));

export function listJobs(ctx: LedgerContext, input: Input<"listJobs">): Reply<"listJobs"> {
  const { ticketId, ticketIds, state, agent, kind, automationId, open, cursor, limit } = input;
  const rows = ctx.db
    .select()
    .from(jobs)
    .where(
      and(
        ticketId ? eq(jobs.ticketId, ticketId) : undefined,
        ticketIds && isAmong(jobs.ticketId, ticketIds),
        state ? eq(jobs.state, state) : undefined,
        agent ? eq(jobs.agent, agent) : undefined,
        kind ? eq(jobs.kind, kind) : undefined,
        automationId ? sql`${jobs.cause} ->> 'automationId' = ${automationId}` : undefined,
        open || state === "ready" || state === "running" ? jobIsOpen : undefined,
        cursor === undefined ? undefined : lt(jobs.id, numberInCursor(cursor)),
      ),
    )
    .orderBy(desc(jobs.id))
    .limit(limit + 1)
    .all();
  const waitOf = explainWaits(ctx);
  return toPage(
    rows,
    input,
    (job) => job.id,
    (job) => showJob(job, waitOf(job)),
  );
}

export function countReadyJobs({ db }: LedgerContext, upTo = Number.MAX_SAFE_INTEGER): number {
  return db.select({ id: jobs.id }).from(jobs).where(jobIsReady).limit(upTo).all().length;
}

export function showRun(ctx: LedgerContext, run: RunRow): Run {
  const { kind, command, cause } = showJob(requireJob(ctx, run.jobId), null);
  const { id, jobId, ticketId, agent, runner, attempt, fence, state, reason, summary, lateResult } = run;
  const { report, change, sandboxed, budgetUsd, costUsd, logRemoved } = run;
  return {
    ...{ id, jobId, ticketId, agent, runner, attempt, fence, state, reason, summary, lateResult },
    ...{ report, change, sandboxed, budgetUsd, costUsd, logRemoved },
    ...{ kind, command, cause: { kind: cause.kind, by: cause.by } },
    ticketTitle: findTicket(ctx, ticketId)?.title ?? null,
    advice: findReason(reason)?.advice ?? null,
    denials: run.denials ?? [],
    lessonIds: run.lessonIds ?? [],
    proposedLessonId: run.proposedLessonId,
    startedAt: iso(run.startedAt),
    endedAt: isoOrNull(run.endedAt),
  };
}

export function listRuns(ctx: LedgerContext, input: Input<"listRuns">): Reply<"listRuns"> {
  const { ticketId, jobId, agent, outcome, reason, cursor, limit } = input;
  const rows = ctx.db
    .select()
    .from(runs)
    .where(
      and(
        ticketId ? eq(runs.ticketId, ticketId) : undefined,
        jobId ? runsOf(requireJob(ctx, jobId)) : undefined,
        agent ? eq(runs.agent, agent) : undefined,
        outcome ? inArray(runs.state, outcome === "failed" ? ["retryable", "permanent"] : [outcome]) : undefined,
        outcome === "running" ? runIsLive : undefined,
        reason ? eq(runs.reason, reason) : undefined,
        cursor === undefined ? undefined : lt(runs.seq, numberInCursor(cursor)),
      ),
    )
    .orderBy(desc(runs.seq))
    .limit(limit + 1)
    .all();
  return toPage(
    rows,
    input,
    (run) => run.seq,
    (run) => showRun(ctx, run),
  );
}
