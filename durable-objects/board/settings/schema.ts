import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Policy } from "../../../protocol/policy.ts";

/** One row, from the moment that the board is opened. */
export const settings = sqliteTable("settings", {
  id: integer().primaryKey(),
  slug: text().notNull(),
  name: text().notNull(),
  repository: text(),
  policy: text({ mode: "json" }).$type<Partial<Policy>>().notNull(),
  createdAt: integer().notNull(),
});
