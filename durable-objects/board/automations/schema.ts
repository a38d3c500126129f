import { sql } from "drizzle-orm";
import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Action } from "../../../protocol/actions.ts";
import type { Automation, Firing, Step } from "../../../protocol/automations.ts";
import type { Cause } from "../../../protocol/jobs.ts";
import { ticketReference } from "../tickets/schema.ts";
import type { Facts, Order } from "./actions/scene.ts";
import type { Occasion } from "./occasion.ts";

/** One row. The set is saved whole, so that its order and its revision mean something. */
export const automationSet = sqliteTable("automation_set", {
  id: integer().primaryKey(),
  revision: integer().notNull(),
  automations: text({ mode: "json" }).$type<Automation[]>().notNull(),
  minDescriptionLength: integer(),
  /** No trigger fires, whatever is enabled. */
  isDormant: integer({ mode: "boolean" }).notNull().default(false),
});

/** What a trigger remembers from one time to the next. */
export const triggerStates = sqliteTable(
  "trigger_states",
  {
    automationId: text().primaryKey(),
    dueAt: integer(),
    isIdle: integer({ mode: "boolean" }).notNull().default(false),
    secret: text(),
  },
  (table) => [index("due_timers").on(table.dueAt).where(sql`due_at is not null`)],
);

export const firings = sqliteTable(
  "firings",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    automationId: text().notNull(),
    ticketId: integer(),
    cause: text({ mode: "json" }).$type<Cause>().notNull(),
    state: text().$type<Firing["state"]>().notNull(),
    steps: text({ mode: "json" }).$type<Step[]>().notNull(),
    /** As they were when it fired, so that saving the set cannot derail it. Dropped once nothing can retry it. */
    actions: text({ mode: "json" }).$type<Action[]>().notNull(),
    facts: text({ mode: "json" }).$type<Facts>().notNull(),
    /** What it waits for: `job:…`, `approval:…`, `held:…` or `errand`. Null once it has ended. */
    waitKey: text(),
    order: text({ mode: "json" }).$type<Order>(),
    createdAt: integer().notNull(),
    endedAt: integer(),
  },
  (table) => [
    index("firings_by_automation").on(table.automationId, table.ticketId),
    index("open_firings").on(table.waitKey).where(sql`wait_key is not null`),
  ],
);
export type FiringRow = typeof firings.$inferSelect;

/** The latest news of each kind about a ticket, and how much of it each automation has acted on. */
export const marks = sqliteTable("marks", {
  ticketId: ticketReference().primaryKey(),
  /** It was created, moved or assigned. */
  arrival: text({ mode: "json" }).$type<Occasion>(),
  /** A person reworded it or commented. */
  touch: text({ mode: "json" }).$type<Occasion>(),
  children: text({ mode: "json" }).$type<Occasion>(),
  handled: text({ mode: "json" }).$type<[automationId: string, seq: number][]>().notNull().default([]),
});
export type MarkRow = typeof marks.$inferSelect;

/** Tickets that an automation will act on once time has passed or a count has changed. */
export const waiters = sqliteTable(
  "waiters",
  {
    ticketId: ticketReference(),
    automationId: text().notNull(),
    dueAt: integer(),
    /** Those that wait for the same count share a gate, and pass it by priority and board order. */
    gate: text(),
    rank: integer().notNull(),
    position: real().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.ticketId, table.automationId] }),
    index("due_waiters").on(table.dueAt).where(sql`due_at is not null`),
    index("waiters_in_line").on(table.gate, table.rank, table.position).where(sql`gate is not null`),
  ],
);
export type WaiterRow = typeof waiters.$inferSelect;
