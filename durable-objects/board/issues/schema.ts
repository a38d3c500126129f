import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { IssueSettings } from "../../../protocol/issues.ts";
import type { LessonWords } from "../../../protocol/lessons.ts";
import type { Traffic } from "../../../protocol/traffic.ts";
import type { Memory } from "../changes/forges/github/schema.ts";

const memory = () => text({ mode: "json" }).$type<Memory>().notNull().default({});

/** One row, from the first time that an admin saves the settings. */
export const trackers = sqliteTable("github_issue_trackers", {
  id: integer().primaryKey(),
  enabled: integer({ mode: "boolean" }).notNull(),
  label: text().notNull(),
  assignee: text(),
  columnId: integer().notNull(),
  allowed: text({ mode: "json" }).$type<string[]>().notNull(),
  approval: text().$type<IssueSettings["approval"]>().notNull(),
  /** The repository whose issues the links name, as its address in the API. */
  address: text(),
  /** When it was last switched on. Nothing that was done on GitHub before then starts work. */
  startedAt: integer().notNull().default(0),
  /** The list is read from issues updated at this time, and on from this page of them. */
  since: integer().notNull().default(0),
  page: integer().notNull().default(1),
  dueAt: integer(),
  calls: integer().notNull().default(0),
  failures: integer().notNull().default(0),
  checkedAt: integer(),
  memory: memory(),
  lastDelivery: text({ mode: "json" }).$type<Traffic["lastDelivery"]>(),
  lastError: text({ mode: "json" }).$type<Traffic["lastError"]>(),
});
export type Tracker = typeof trackers.$inferSelect;

/** An issue that has been seen with the label, whoever applied it. */
export const links = sqliteTable(
  "github_issues",
  {
    number: integer().primaryKey(),
    url: text().notNull(),
    ticketId: integer(),
    /** When an allowed person applied the label, and null while it is off. */
    labelledAt: integer(),
    /** Of the text last taken, so that waking a ticket undoes no edit made on the board unless the issue has changed. */
    textDigest: text(),
    /** How it looked in the last list. */
    stamp: text(),
    heardEventId: integer().notNull().default(0),
    heardCommentId: integer().notNull().default(0),
    heardCommentAt: integer().notNull().default(0),
    stageLabel: text(),
    /** It has been closed for a ticket that was done. Null when a visit that may have closed it has failed. */
    isFinished: integer({ mode: "boolean" }).default(false),
    dueAt: integer(),
    /** Counts the calls for a visit, so that one which comes during a visit is not taken as answered by it. */
    calls: integer().notNull().default(0),
    failures: integer().notNull().default(0),
    error: text(),
    memory: memory(),
  },
  (table) => [
    uniqueIndex("github_issues_by_ticket").on(table.ticketId).where(sql`ticket_id is not null`),
    index("due_github_issues").on(table.dueAt).where(sql`due_at is not null`),
    index("failing_github_issues").on(table.number).where(sql`error is not null`),
  ],
);
export type Link = typeof links.$inferSelect;

/** A comment of ours, kept until it has been read back from GitHub and, if it is a lesson's, shows the decision. */
export const posts = sqliteTable(
  "github_issue_posts",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    number: integer().notNull(),
    /** Hidden in the comment. Nobody can know it before that is posted. */
    key: text().notNull(),
    /** Such as "the spec". A newer post about a document or a lesson replaces one that has not gone out. */
    topic: text().notNull(),
    body: text().notNull(),
    /** `unvetted` goes out, or is `asked` about, depending on the setting and on whether the repository is public. */
    state: text().$type<"unvetted" | "asked" | "cleared" | "sent" | "dropped">().notNull(),
    commentId: integer(),
    lesson: text({ mode: "json" }).$type<LessonWords & { id: number }>(),
    /** What the comment is to say, once its lesson no longer waits. */
    outcome: text(),
    /** The last reason given on the issue why the thumbs decide nothing. */
    objection: text(),
    /** Reactions that have been found to be strangers'. */
    ignored: text({ mode: "json" }).$type<number[]>().notNull().default([]),
    dueAt: integer(),
    quiet: integer().notNull().default(0),
    memory: memory(),
  },
  (table) => [
    index("github_posts_by_issue").on(table.number),
    index("due_github_posts").on(table.dueAt).where(sql`due_at is not null`),
  ],
);
export type Post = typeof posts.$inferSelect;

/** What strangers and bots have written. It is kept apart from comments, where a brief, a tool or a search would find it. */
export const heldComments = sqliteTable(
  "github_held_comments",
  {
    id: integer().primaryKey(),
    number: integer().notNull(),
    login: text().notNull(),
    body: text().notNull(),
    url: text().notNull(),
    createdAt: integer().notNull(),
  },
  (table) => [index("github_held_by_issue").on(table.number)],
);
