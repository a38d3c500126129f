import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { OperationName } from "../../protocol/operations.ts";

export const idempotencyRecords = sqliteTable("idempotency_records", {
  key: text().primaryKey(),
  digest: text().notNull(),
  reply: text({ mode: "json" }).notNull(),
  expiresAt: integer().notNull(),
});

export const outbox = sqliteTable("outbox", {
  id: integer().primaryKey({ autoIncrement: true }),
  /** The receiver's idempotency key. */
  key: text().notNull(),
  destination: text().notNull(),
  operation: text().$type<OperationName>().notNull(),
  input: text({ mode: "json" }).$type<object>().notNull(),
  attempts: integer().notNull().default(0),
  nextAttemptAt: integer().notNull(),
  createdAt: integer().notNull(),
});
export type Message = typeof outbox.$inferSelect;

export const deadLetters = sqliteTable("dead_letters", {
  id: integer().primaryKey({ autoIncrement: true }),
  destination: text().notNull(),
  operation: text().$type<OperationName>().notNull(),
  input: text({ mode: "json" }).$type<object>().notNull(),
  error: text().notNull(),
  diedAt: integer().notNull(),
});
