import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { SharedLesson } from "../../protocol/lessons.ts";
import type { Halt } from "../../protocol/policy.ts";

export const boards = sqliteTable("boards", { slug: text().primaryKey() });

/** One row while the workspace is halted. */
export const halt = sqliteTable("halt", {
  id: integer().primaryKey(),
  halt: text({ mode: "json" }).$type<Halt>().notNull(),
});

export const lessons = sqliteTable("lessons", {
  key: text().primaryKey(),
  lesson: text({ mode: "json" }).$type<SharedLesson>().notNull(),
});
