import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Author } from "../../../protocol/actors.ts";
import type { Publication, PublicationState } from "../../../protocol/publishing.ts";
import type { QueueDestination, QueueRules } from "../../../protocol/queues.ts";
import type { Traffic } from "../../../protocol/traffic.ts";

export type Webhook = Extract<QueueDestination, { type: "webhook" }> & { secret: string };
export type Destination = Webhook | Extract<QueueDestination, { type: "command" }>;

export const queues = sqliteTable("queues", {
  name: text().primaryKey(),
  purpose: text().notNull(),
  boards: text({ mode: "json" }).$type<string[]>(),
  maxChars: integer().notNull(),
  destination: text({ mode: "json" }).$type<Destination>().notNull(),
  rules: text({ mode: "json" }).$type<QueueRules>().notNull(),
  paused: integer({ mode: "boolean" }).notNull(),
  /** The whole queue backs off, so that its items keep their order. */
  retryAt: integer(),
  quietSeconds: integer(),
  /** When the silence began. Null once it has been reported. */
  quietSince: integer(),
  lastDelivery: text({ mode: "json" }).$type<Traffic["lastDelivery"]>(),
  lastError: text({ mode: "json" }).$type<Traffic["lastError"]>(),
});
export type QueueRow = typeof queues.$inferSelect;

export const publications = sqliteTable(
  "publications",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    queue: text().notNull(),
    board: text(),
    ticketId: integer(),
    /** Set when an agent submitted it. */
    run: text({ mode: "json" }).$type<{ id: string; jobId: number }>(),
    /** The receiver's idempotency key: one for each wording, however often that is sent. */
    key: text().notNull(),
    notBefore: integer(),
    state: text().$type<PublicationState>().notNull(),
    /** Counts the questions that a person has been asked about it, so that no answer fits a later one. */
    question: integer().notNull().default(0),
    submittedBy: text({ mode: "json" }).$type<Author>().notNull(),
    decidedBy: text({ mode: "json" }).$type<Author>(),
    note: text(),
    /** Its place in the queue. */
    approvedAt: integer(),
    attempts: integer().notNull().default(0),
    /** Since it was last approved. */
    failures: integer().notNull().default(0),
    error: text(),
    job: text({ mode: "json" }).$type<Publication["job"]>(),
    /** Set for as long as it counts against the rules. */
    releasedAt: integer(),
    /** While it is being sent: when to stop waiting for the outcome. */
    answerBy: integer(),
    /** While it is being sent: what it becomes in place of `approved`, should it turn out not to have left. */
    recalledAs: text().$type<"pending" | "withdrawn">(),
    createdAt: integer().notNull(),
    /** When it came to its state. For a release, that is the latest moment at which it can have gone out. */
    since: integer().notNull(),
    title: text(),
    content: text().notNull(),
  },
  (table) => [index("publications_by_state").on(table.state, table.queue)],
);
export type PublicationRow = typeof publications.$inferSelect;

/** The boards that a person has halted. */
export const haltedBoards = sqliteTable("halted_boards", { slug: text().primaryKey() });
