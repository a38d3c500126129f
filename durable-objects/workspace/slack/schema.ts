import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { SlackPlace, SlackTest } from "../../../protocol/slack.ts";
import { boards } from "../schema.ts";

/** One row while an app is connected. */
export const slackApp = sqliteTable("slack_app", {
  id: integer().primaryKey(),
  signingSecret: text().notNull(),
  botToken: text().notNull(),
  apiUrl: text().notNull(),
  /** Where people reach Signalbox, for links. */
  origin: text().notNull(),
  summaryChannels: text({ mode: "json" }).$type<string[]>().notNull(),
  /** Null while a test is due. */
  test: text({ mode: "json" }).$type<SlackTest>(),
});
export type SlackApp = typeof slackApp.$inferSelect;

/** What has yet to be posted. With no ticket, it is for its user's eyes only. */
export const slackPosts = sqliteTable("slack_posts", {
  id: integer().primaryKey({ autoIncrement: true }),
  place: text({ mode: "json" }).$type<SlackPlace>().notNull(),
  board: text().references(() => boards.slug, { onDelete: "cascade" }),
  ticketId: integer(),
  /** Signalbox's own words, in Slack's markup. */
  text: text().notNull(),
  /** Somebody else's, as plain text. */
  quotation: text().notNull().default(""),
  attempts: integer().notNull().default(0),
  nextAttemptAt: integer().notNull(),
});
export type SlackPost = typeof slackPosts.$inferSelect;

/** Where a ticket is spoken of, for whoever asks in a channel and in no thread. */
export const slackThreads = sqliteTable(
  "slack_threads",
  {
    board: text()
      .notNull()
      .references(() => boards.slug, { onDelete: "cascade" }),
    ticketId: integer().notNull(),
    channel: text().notNull(),
    ts: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.board, table.ticketId, table.channel] })],
);
