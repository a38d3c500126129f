import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Change, ChangeState, MergeRequest, Preview, Pull, Review, Watch } from "../../../protocol/changes.ts";
import type { Diff } from "../../../protocol/evidence.ts";

/** One row, once a runner has seen the default branch. */
export const base = sqliteTable("base", { id: integer().primaryKey(), head: text().notNull() });

export const changes = sqliteTable(
  "changes",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    ticketId: integer().notNull(),
    state: text().$type<ChangeState>().notNull(),
    branch: text().notNull(),
    head: text().notNull(),
    authors: text({ mode: "json" }).$type<string[]>().notNull(),
    repairs: integer().notNull().default(0),
    evidence: text({ mode: "json" }).$type<NonNullable<Change["evidence"]>>(),
    /** The default branch or the policy has changed under the evidence, or somebody disputes it. */
    needsRecheck: integer({ mode: "boolean" }).notNull().default(false),
    review: text({ mode: "json" }).$type<Review>(),
    /** The executor has answered the verdict without changing the commit, or a person wants another. */
    needsReview: integer({ mode: "boolean" }).notNull().default(false),
    pull: text({ mode: "json" }).$type<Pull>(),
    /** What people have asked for on the pull request, until a repair has answered it. */
    remarks: text({ mode: "json" }).$type<string[]>().notNull().default([]),
    preview: text({ mode: "json" }).$type<Preview>(),
    request: text({ mode: "json" }).$type<MergeRequest>(),
    /** Its place in the line for merging, which it keeps while it is checked again. */
    queuedAt: integer(),
    /** How often the default branch has moved between its checks and its merge. */
    races: integer().notNull().default(0),
    setback: text(),
    /** Whether a person has been told that nothing more will happen to this head by itself. */
    isHandedOver: integer({ mode: "boolean" }).notNull().default(false),
    /** When to look at it again although nothing has happened. */
    dueAt: integer(),
    mergeCommit: text(),
    revertCommit: text(),
    watch: text({ mode: "json" }).$type<Watch>(),
    createdAt: integer().notNull(),
    mergedAt: integer(),
    revertedAt: integer(),
    endedAt: integer(),
  },
  (table) => [
    index("changes_by_ticket").on(table.ticketId),
    index("changes_by_state").on(table.state),
    index("due_changes").on(table.dueAt).where(sql`due_at is not null`),
  ],
);
export type ChangeRow = typeof changes.$inferSelect;

/** Apart from its change, which is read and written far more often. */
export const diffs = sqliteTable("diffs", {
  changeId: integer().primaryKey(),
  commit: text().notNull(),
  diff: text({ mode: "json" }).$type<Diff>().notNull(),
});
