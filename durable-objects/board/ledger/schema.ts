import { sql } from "drizzle-orm";
import { index, integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Cause, JobState } from "../../../protocol/jobs.ts";
import type { Setback } from "../../../protocol/lessons.ts";
import type { LogEntry } from "../../../protocol/logs.ts";
import type { Halt } from "../../../protocol/policy.ts";
import type { RunnerDetails } from "../../../protocol/runners.ts";
import type { Checkpoint, Denial, Push, Report, RunState } from "../../../protocol/runs.ts";
import type { TicketFields } from "../../../protocol/tickets.ts";

/** How the ticket stood when the job was proposed, kept up with the moves that the ticket's jobs make themselves. */
export interface Premise {
  columnId: number;
  assignee: string | null;
  /** Set when the job exists only to answer this comment and those before it. */
  commentId?: number;
}

/** A job never runs beside another of its group, nor beside the groups or agents that either of the two excludes. */
export interface Exclusion {
  group: string;
  excludes: string[];
}

/** What a run was asked to respond to. People's comments after `liveAfterId` reach it while it runs. */
export interface SteeringGiven {
  commentIds: number[];
  cycleIds: number[];
  liveAfterId: number;
  onlyComments: boolean;
}

export type TicketBefore = Required<TicketFields> & { position: number; closing: boolean };

export const jobs = sqliteTable(
  "jobs",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    kind: text().notNull(),
    ticketId: integer(),
    agent: text(),
    state: text().$type<JobState>().notNull(),
    /** The cause together with what it asked for. */
    causeKey: text().notNull().unique(),
    cause: text({ mode: "json" }).$type<Cause>().notNull(),
    premise: text({ mode: "json" }).$type<Premise>(),
    context: text(),
    /** What only its kind can read. */
    input: text({ mode: "json" }),
    exclusion: text({ mode: "json" }).$type<Exclusion>(),
    /** An alert on its way to a person: it goes first, passes every halt and limit, and gets one attempt. */
    urgent: integer({ mode: "boolean" }).notNull().default(false),
    /** It mends or takes back what is broken, so it passes the halt after a regression and the Blocked breaker. */
    isRepair: integer({ mode: "boolean" }).notNull().default(false),
    /** Doing it twice would do harm, so it gets one run however that ends. */
    atMostOnce: integer({ mode: "boolean" }).notNull().default(false),
    /** It is cancelled if it has not started by then. */
    expiresAt: integer(),
    /** The ticket's priority (0 is critical) and position, copied so that one index gives the order of claims. */
    rank: integer().notNull(),
    position: real().notNull(),
    attempts: integer().notNull().default(0),
    /** Attempts given back because the runner's machine slept. */
    refunds: integer().notNull().default(0),
    fence: integer().notNull().default(0),
    readySince: integer().notNull(),
    nextAttemptAt: integer().notNull(),
    delay: text().$type<"backoff" | "deferred">(),
    lastRunId: text(),
    preferredRunner: text(),
    endReason: text(),
    createdAt: integer().notNull(),
    endedAt: integer(),
  },
  (table) => [
    index("jobs_by_ticket").on(table.ticketId),
    index("open_jobs_in_order").on(table.rank, table.position).where(sql`ended_at is null`),
  ],
);
export type JobRow = typeof jobs.$inferSelect;

export const runs = sqliteTable(
  "runs",
  {
    seq: integer().primaryKey(),
    /** Random, so that no token from before a restore can match a later run. */
    id: text().notNull().unique(),
    jobId: integer().notNull(),
    ticketId: integer(),
    agent: text(),
    runner: text().notNull(),
    attempt: integer().notNull(),
    fence: integer().notNull(),
    state: text().$type<RunState>().notNull(),
    startSeq: integer().notNull(),
    /** Not indexed: every renewal writes it, and only the few live runs are searched. */
    expiresAt: integer().notNull(),
    budgetUsd: real().notNull(),
    costUsd: real(),
    sessionId: text(),
    heardCommentId: integer().notNull(),
    /** For a runner that does not say what it has heard. */
    sentCommentId: integer().notNull().default(0),
    sandboxed: integer({ mode: "boolean" }),
    checkpoint: text({ mode: "json" }).$type<Checkpoint>(),
    change: text({ mode: "json" }).$type<Push>(),
    reason: text(),
    summary: text(),
    lateResult: text(),
    report: text({ mode: "json" }).$type<Report>(),
    denials: text({ mode: "json" }).$type<Denial[]>(),
    lessonIds: text({ mode: "json" }).$type<number[]>(),
    /** Set when it may propose a lesson. */
    setback: text().$type<Setback>(),
    proposedLessonId: integer(),
    steering: text({ mode: "json" }).$type<SteeringGiven>(),
    /** Set for a run that may turn out to have only answered questions. */
    ticketBefore: text({ mode: "json" }).$type<TicketBefore>(),
    onlyAnswered: integer({ mode: "boolean" }).notNull().default(false),
    nextLogSeq: integer().notNull().default(0),
    logBytes: integer().notNull().default(0),
    logTruncated: integer({ mode: "boolean" }).notNull().default(false),
    logRemoved: integer({ mode: "boolean" }).notNull().default(false),
    startedAt: integer().notNull(),
    endedAt: integer(),
    /** The entries that are in no chunk yet. Last, since SQLite reads through a long value to reach what follows it. */
    logTail: text({ mode: "json" }).$type<LogEntry[]>().notNull().default([]),
  },
  (table) => [
    index("runs_by_ticket").on(table.ticketId),
    index("live_runs").on(table.seq).where(sql`ended_at is null`),
  ],
);
export type RunRow = typeof runs.$inferSelect;

export const logChunks = sqliteTable("log_chunks", {
  /** The run's `seq` and the `seq` of the chunk's last entry in one number, which saves an index. */
  key: integer().primaryKey(),
  bytes: integer().notNull(),
  entries: text({ mode: "json" }).$type<LogEntry[]>().notNull(),
});

export const days = sqliteTable("days", {
  /** UTC days since the epoch. */
  day: integer().primaryKey(),
  runs: integer().notNull(),
  spentUsd: real().notNull(),
});

/** What has been used of each brake's allowance since it was last released. */
export const tallies = sqliteTable("tallies", {
  key: text().primaryKey(),
  count: integer().notNull(),
  spentUsd: real().notNull(),
});

export const halts = sqliteTable("halts", {
  source: text().$type<Halt["source"]>().primaryKey(),
  reason: text().notNull(),
  by: text({ mode: "json" }).$type<Halt["by"]>().notNull(),
  since: integer().notNull(),
  until: integer(),
  ticketId: integer(),
  afterRestore: integer({ mode: "boolean" }).notNull().default(false),
});

export const runners = sqliteTable("runners", {
  name: text().primaryKey(),
  details: text({ mode: "json" }).$type<RunnerDetails>(),
  outOfService: text(),
  lastSeenAt: integer().notNull(),
});

/** One row while there are jobs to keep an eye on. */
export const queueWatch = sqliteTable("queue_watch", {
  id: integer().primaryKey(),
  dueAt: integer().notNull(),
  /** Since when there has been a job that may start, without any runner claiming one. */
  untakenSince: integer(),
});
