import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Author } from "../../../protocol/actors.ts";
import type { CycleKind, CycleStage, CycleState, Directive } from "../../../protocol/cycles.ts";
import { ticketReference } from "../tickets/schema.ts";

export const cycles = sqliteTable(
  "cycles",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    ticketId: ticketReference(),
    kind: text().$type<CycleKind>().notNull(),
    stage: text().$type<CycleStage>().notNull(),
    state: text().$type<CycleState>().notNull(),
    agent: text().notNull(),
    by: text({ mode: "json" }).$type<Author>().notNull(),
    commentId: integer(),
    text: text().notNull(),
    directives: text({ mode: "json" }).$type<Directive[]>().notNull(),
    /** The words of `directives` without their JSON, for `cycle_search`. */
    words: text().notNull().default(""),
    runId: text(),
    lessonId: integer(),
    createdAt: integer().notNull(),
    updatedAt: integer().notNull(),
  },
  (table) => [index("cycles_by_ticket").on(table.ticketId)],
);
export type CycleRow = typeof cycles.$inferSelect;
