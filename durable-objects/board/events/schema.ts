import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Author } from "../../../protocol/actors.ts";
import type { Severity } from "../../../protocol/boards.ts";
import type { EventData, EventType } from "../../../protocol/events.ts";

export const events = sqliteTable(
  "events",
  {
    seq: integer().primaryKey(),
    type: text().$type<EventType>().notNull(),
    at: integer().notNull(),
    actor: text({ mode: "json" }).$type<Author>().notNull(),
    ticketId: integer(),
    causeSeq: integer(),
    data: text({ mode: "json" }).$type<EventData[EventType]>().notNull(),
  },
  (table) => [index("events_by_ticket").on(table.ticketId).where(sql`ticket_id is not null`)],
);

export const problems = sqliteTable("problems", {
  key: text().primaryKey(),
  severity: text().$type<Severity>().notNull(),
  title: text().notNull(),
  detail: text().notNull(),
  ticketId: integer(),
  raisedAt: integer().notNull(),
});

/** One row, once any history has been old enough to remove: the last event that pruning has passed. */
export const prunedEvents = sqliteTable("pruned_events", { id: integer().primaryKey(), seq: integer().notNull() });
