import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A preview that has an address, and has not yet been seen to serve its commit. */
export const looks = sqliteTable("preview_looks", {
  id: integer().primaryKey({ autoIncrement: true }),
  changeId: integer().notNull().unique(),
  url: text().notNull(),
  commit: text().notNull(),
  tries: integer().notNull().default(0),
  dueAt: integer().notNull(),
  endsAt: integer().notNull(),
});
export type Look = typeof looks.$inferSelect;
