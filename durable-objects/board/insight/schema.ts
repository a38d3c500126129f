import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { BoardFigures, Cost } from "../../../protocol/insight.ts";
import { ticketReference } from "../tickets/schema.ts";

/** What one agent spent on one ticket. */
export type CostLine = Cost & { agent: string | null; ticketId: number | null };

export type DayFigures = Pick<BoardFigures, "finished" | "cycleSeconds" | "failures" | "stepIns"> & {
  costs: CostLine[];
};

/** A whole day is one row with no index, so that counting anything writes one row, and a year reads 366. */
export const dayFigures = sqliteTable("day_figures", {
  /** UTC days since the epoch. */
  day: integer().primaryKey(),
  figures: text({ mode: "json" }).$type<DayFigures>().notNull(),
});

/** A ticket that has entered InProgress, and not yet Done. */
export const cycleTimes = sqliteTable("cycle_times", {
  ticketId: ticketReference().primaryKey(),
  startedAt: integer().notNull(),
  /** A person has stepped in. */
  aided: integer({ mode: "boolean" }).notNull().default(false),
});
