/** An old job goes with its runs. The order is such that a sweep can stop anywhere, and leave no run without its job. */
import { and, desc, eq, isNull, lte, not, sql } from "drizzle-orm";
import { isAmong } from "../../runtime/sql.ts";
import { keepCursor } from "../agents/steering.ts";
import { approvals } from "../approvals/schema.ts";
import type { BoardContext } from "../context.ts";
import { findRun } from "../ledger/queries.ts";
import { type JobRow, jobs, type RunRow, runs } from "../ledger/schema.ts";
import type { Shredder } from "./shredder.ts";
import { removeTranscript } from "./transcripts.ts";

const JOBS_PER_PAGE = 20;

export interface Pruning extends BoardContext {
  shredder: Shredder;
  /** Only what had ended by then goes. */
  before: number;
  /** The last event that this sweep has come to. */
  upToSeq: number;
}

export function removeJobs(ctx: Pruning, ticketId: number | null, keptIds: number[]): void {
  const isOnIt = and(sql`${jobs.ticketId} is ${ticketId}`, not(isAmong(jobs.id, keptIds)));
  const oldest = ctx.db.select().from(jobs).where(isOnIt).orderBy(jobs.id);
  // A page at a time, since a board's timers can leave it with a great many newer ones.
  for (let offset = 0, isMore = true; isMore && !ctx.shredder.isSpent; ) {
    const page = oldest.limit(JOBS_PER_PAGE).offset(offset).all();
    const ended = page.filter(({ endedAt }) => endedAt !== null && endedAt <= ctx.before);
    for (const job of ended) removeJob(ctx, job);
    offset += page.length - ended.length;
    isMore = page.length === JOBS_PER_PAGE && page.every(({ createdAt }) => createdAt <= ctx.before);
  }
}

function removeJob(ctx: Pruning, job: JobRow): void {
  const { shredder } = ctx;
  for (const run of runsOldestFirst(ctx, job)) {
    if (shredder.isSpent) return;
    keepCursor(ctx, run);
    removeTranscript(ctx, shredder, run);
    shredder.delete(runs, eq(runs.seq, run.seq));
  }
  shredder.delete(approvals, and(eq(approvals.kind, "run"), eq(approvals.key, String(job.id)), isNull(approvals.note)));
  shredder.delete(jobs, eq(jobs.id, job.id));
}

/** Back from its last run, and no further than it has had claims: `runsOf` would read every run that has no ticket. */
function runsOldestFirst(ctx: BoardContext, { id, lastRunId, fence }: JobRow): RunRow[] {
  const last = findRun(ctx, lastRunId);
  if (!last) return [];
  const isIts = and(sql`${runs.ticketId} is ${last.ticketId}`, eq(runs.jobId, id), lte(runs.seq, last.seq));
  return ctx.db.select().from(runs).where(isIts).orderBy(desc(runs.seq)).limit(fence).all().reverse();
}
