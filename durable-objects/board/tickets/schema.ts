import { sql } from "drizzle-orm";
import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Author } from "../../../protocol/actors.ts";
import type { ColumnRole } from "../../../protocol/boards.ts";
import type { Member, Profile } from "../../../protocol/members.ts";
import type { Priority } from "../../../protocol/tickets.ts";

export const columns = sqliteTable("columns", {
  id: integer().primaryKey({ autoIncrement: true }),
  name: text().notNull(),
  color: text().notNull(),
  role: text().$type<ColumnRole>().unique(),
  position: integer().notNull(),
  /** Kept by SQL triggers, so that showing a board reads no ticket. */
  ticketCount: integer().notNull().default(0),
});
export type ColumnRow = typeof columns.$inferSelect;

export const labels = sqliteTable("labels", {
  id: integer().primaryKey(),
  name: text().notNull(),
  color: text().notNull(),
});

export const members = sqliteTable("members", {
  name: text().primaryKey(),
  displayName: text().notNull(),
  kind: text().$type<Member["kind"]>().notNull(),
  profile: text({ mode: "json" }).$type<Partial<Profile>>(),
});

export const tickets = sqliteTable(
  "tickets",
  {
    // A number is never used twice: branches and comments go on naming a deleted ticket.
    id: integer().primaryKey({ autoIncrement: true }),
    title: text().notNull(),
    description: text().notNull(),
    acceptanceCriteria: text().notNull().default(""),
    columnId: integer().notNull(),
    position: real().notNull(),
    priority: text().$type<Priority>().notNull(),
    assignee: text(),
    labels: text({ mode: "json" }).$type<string[]>().notNull(),
    parentId: integer(),
    scheduledAt: integer(),
    /** The head of its branch, until a runner has seen that in the default branch. */
    unmergedCommit: text(),
    closing: integer({ mode: "boolean" }).notNull().default(false),
    createdBy: text({ mode: "json" }).$type<Author>().notNull(),
    createdAt: integer().notNull(),
    updatedAt: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [
    index("tickets_in_order").on(table.columnId, table.position),
    index("tickets_by_assignee").on(table.assignee, table.columnId).where(sql`assignee is not null`),
    index("tickets_by_title").on(sql`title collate nocase`),
    index("unmerged_tickets").on(table.id).where(sql`unmerged_commit is not null`),
    index("tickets_by_parent").on(table.parentId).where(sql`parent_id is not null`),
    index("tickets_by_schedule").on(table.columnId, table.scheduledAt).where(sql`scheduled_at is not null`),
  ],
);
export type TicketRow = typeof tickets.$inferSelect;

export const ticketReference = () =>
  integer()
    .notNull()
    .references(() => tickets.id, { onDelete: "cascade" });

export const dependencies = sqliteTable(
  "dependencies",
  { ticketId: ticketReference(), dependsOnId: ticketReference() },
  (table) => [primaryKey({ columns: [table.ticketId, table.dependsOnId] }), index("dependents").on(table.dependsOnId)],
);

export const comments = sqliteTable(
  "comments",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    ticketId: ticketReference(),
    body: text().notNull(),
    author: text({ mode: "json" }).$type<Author>().notNull(),
    mentions: text({ mode: "json" }).$type<string[]>().notNull(),
    note: integer({ mode: "boolean" }).notNull(),
    createdAt: integer().notNull(),
  },
  (table) => [
    index("comments_by_ticket").on(table.ticketId),
    index("comments_with_mentions").on(table.id).where(sql`mentions <> '[]'`),
  ],
);

/** How far in the events a reader has got, on one ticket or, as ticket 0, on all. */
export const readMarks = sqliteTable(
  "read_marks",
  { ticketId: integer().notNull(), reader: text().notNull(), seq: integer().notNull() },
  (table) => [primaryKey({ columns: [table.ticketId, table.reader] })],
);

/** A person's latest mention on a ticket, until they have read it. */
export const unreadMentions = sqliteTable(
  "unread_mentions",
  { person: text().notNull(), ticketId: ticketReference(), commentId: integer().notNull(), seq: integer().notNull() },
  (table) => [primaryKey({ columns: [table.person, table.ticketId] })],
);
