import { sql } from "drizzle-orm";
import { blob, index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Author } from "../../../protocol/actors.ts";
import type { ClassifierSettings } from "../../../protocol/classifier.ts";
import type { MessageSource, MessageState, ReplyTo, Sender } from "../../../protocol/messages.ts";
import type { MessageRules } from "../../../protocol/senders.ts";
import type { Traffic } from "../../../protocol/traffic.ts";
import { boards } from "../schema.ts";

const source = () => text().$type<MessageSource>().notNull();
const boardReference = () =>
  text()
    .notNull()
    .references(() => boards.slug, { onDelete: "cascade" });

export const messageRules = sqliteTable("message_rules", {
  board: boardReference().primaryKey(),
  rules: text({ mode: "json" }).$type<MessageRules>().notNull(),
});

export const messages = sqliteTable(
  "messages",
  {
    // A number is never used twice: it is how a board knows a message that it has filed.
    id: integer().primaryKey({ autoIncrement: true }),
    source: source(),
    deliveryKey: text().notNull().unique(),
    state: text().$type<MessageState>().notNull(),
    reason: text().notNull(),
    board: text(),
    ticketId: integer(),
    namedTicketId: integer(),
    trusted: integer({ mode: "boolean" }).notNull(),
    unreadable: integer({ mode: "boolean" }).notNull(),
    /** What a person could free by dealing with it, and null once there is nothing left to deal with. */
    heldBytes: integer(),
    decidedBy: text({ mode: "json" }).$type<Author>(),
    /** As chosen by whoever accepted it. */
    assignee: text(),
    attempts: integer().notNull().default(0),
    nextAttemptAt: integer().notNull(),
    receivedAt: integer().notNull(),
    endedAt: integer(),
    sender: text({ mode: "json" }).$type<Sender>().notNull(),
    recipients: text({ mode: "json" }).$type<string[]>().notNull(),
    threadKeys: text({ mode: "json" }).$type<string[]>().notNull(),
    replyTo: text({ mode: "json" }).$type<ReplyTo>(),
    subject: text().notNull(),
    text: text().notNull(),
    /** Null when it quotes no history. */
    replyText: text(),
  },
  (table) => [
    index("messages_by_state").on(table.state, table.endedAt),
    index("messages_by_age").on(table.receivedAt),
    index("held_messages").on(table.trusted, table.heldBytes).where(sql`held_bytes is not null`),
  ],
);
export type MessageRow = typeof messages.$inferSelect;

export const messageFiles = sqliteTable(
  "message_files",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    messageId: integer()
      .notNull()
      .references(() => messages.id, { onDelete: "cascade" }),
    name: text().notNull(),
    sizeBytes: integer().notNull(),
  },
  (table) => [index("files_by_message").on(table.messageId)],
);
export type FileRow = typeof messageFiles.$inferSelect;

export const messageChunks = sqliteTable(
  "message_chunks",
  {
    fileId: integer()
      .notNull()
      .references(() => messageFiles.id, { onDelete: "cascade" }),
    offsetBytes: integer().notNull(),
    content: blob({ mode: "buffer" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.fileId, table.offsetBytes] })],
);

/** The keys by which a reply finds its ticket. The ticket is null while the first message is on its way. */
export const threads = sqliteTable("threads", {
  key: text().primaryKey(),
  board: boardReference(),
  ticketId: integer(),
});

/** Who is told of a ticket's outcomes: from each source, the listed sender who wrote last. */
export const askers = sqliteTable(
  "askers",
  {
    board: boardReference(),
    ticketId: integer().notNull(),
    source: source(),
    sender: text({ mode: "json" }).$type<Sender>().notNull(),
    replyTo: text({ mode: "json" }).$type<ReplyTo>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.board, table.ticketId, table.source] })],
);

export const messageTraffic = sqliteTable("message_traffic", {
  source: text().$type<MessageSource | "classifier">().primaryKey(),
  lastDelivery: text({ mode: "json" }).$type<Traffic["lastDelivery"]>(),
  lastError: text({ mode: "json" }).$type<Traffic["lastError"]>(),
});

/** One row, with how many messages the classifier was given on the last day that it had any. */
export const classifier = sqliteTable("classifier", {
  id: integer().primaryKey(),
  settings: text({ mode: "json" }).$type<ClassifierSettings>().notNull(),
  day: integer().notNull(),
  runs: integer().notNull(),
});

/** A row for each kind of sender whose messages are being refused for lack of room. */
export const fullShelves = sqliteTable("full_shelves", { shelf: text().$type<"untrusted" | "trusted">().primaryKey() });
