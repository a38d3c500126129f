import { and, desc, eq, getTableColumns, isNotNull, isNull, or, type SQL } from "drizzle-orm";
import { given, prepared, rowsBy } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import { noSuch } from "../events/pruned.ts";
import { type JobRow, jobs, type RunRow, runs } from "./schema.ts";

/** Spelled as in the partial indexes, so that SQLite uses them. */
export const jobIsOpen = isNull(jobs.endedAt);
export const jobIsReady = and(jobIsOpen, eq(jobs.state, "ready"));
export const runIsLive = isNull(runs.endedAt);

/** A run that was put off or stopped has not failed. */
export const failedStates: RunRow["state"][] = ["retryable", "permanent", "unknown"];

/** No model is involved, so it takes no slot and no budget. */
export const isFree = ({ agent }: Pick<JobRow, "agent">) => agent === null;

const jobById = rowsBy(jobs, jobs.id);

export function requireJob(ctx: BoardContext, id: number): JobRow {
  const [job] = jobById(ctx, id);
  if (!job) throw noSuch(ctx, `job ${id}`);
  return job;
}

export function updateJob({ db }: BoardContext, { id }: JobRow, changes: Partial<JobRow>): JobRow {
  return db.update(jobs).set(changes).where(eq(jobs.id, id)).returning().get();
}

const openJobsByTicket = prepared((db) =>
  db
    .select()
    .from(jobs)
    .where(and(eq(jobs.ticketId, given("ticketId")), jobIsOpen))
    .orderBy(jobs.id),
);

/** Oldest first. */
export function openJobsOn(ctx: BoardContext, ticketId: number | null): JobRow[] {
  if (ticketId === null) return [];
  return openJobsByTicket(ctx).all({ ticketId });
}

export const newestJobOn = ({ db }: BoardContext, ticketId: number) =>
  db.select().from(jobs).where(eq(jobs.ticketId, ticketId)).orderBy(desc(jobs.id)).limit(1).get();

/** In the order of claims: higher priority first, then board order. Read a page at a time, as far as the caller goes. */
export function* readyJobs({ db }: BoardContext): Generator<JobRow> {
  for (let offset = 0, limit = 4; ; offset += limit, limit *= 4) {
    const inOrder = db.select().from(jobs).where(jobIsReady).orderBy(jobs.rank, jobs.position, jobs.id);
    const page = inOrder.limit(limit).offset(offset).all();
    yield* page;
    if (page.length < limit) return;
  }
}

const runById = rowsBy(runs, runs.id);

export const findRun = (ctx: BoardContext, id: string | null) => (id === null ? undefined : runById(ctx, id)[0]);

export function requireRun(ctx: BoardContext, id: string): RunRow {
  const run = findRun(ctx, id);
  if (!run) throw noSuch(ctx, `run ${id}`);
  return run;
}

export function updateRun({ db }: BoardContext, { seq }: RunRow, changes: Partial<RunRow>): RunRow {
  return db.update(runs).set(changes).where(eq(runs.seq, seq)).returning().get();
}

export const liveRuns = ({ db }: BoardContext) => db.select().from(runs).where(runIsLive).all();

const jobsOfLiveAgents = prepared((db) =>
  db
    .select(getTableColumns(jobs))
    .from(runs)
    .innerJoin(jobs, eq(jobs.id, runs.jobId))
    .where(and(runIsLive, isNotNull(runs.agent))),
);

/** Those that take up a slot and spend money. */
export const runningAgentJobs = (ctx: BoardContext): JobRow[] => jobsOfLiveAgents(ctx).all();

export const newestRuns = ({ db }: BoardContext, where: SQL | undefined, limit: number) =>
  db.select().from(runs).where(where).orderBy(desc(runs.seq)).limit(limit).all();

/** By way of the ticket, which has an index. A job that was given its ticket at its end has runs without one. */
export const runsOf = ({ id, ticketId }: JobRow) =>
  and(or(isNull(runs.ticketId), ticketId === null ? undefined : eq(runs.ticketId, ticketId)), eq(runs.jobId, id));
