import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One row, once a runner has seen the default branch. */
export const base = sqliteTable("base", { id: integer().primaryKey(), head: text().notNull() });
