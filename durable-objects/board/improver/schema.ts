import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ImproverBrief } from "../../../protocol/improver.ts";

/** How far the board's history had got when a turn was handed its findings. */
export interface Cursor {
  at: number;
  runSeq: number;
  /** Runs end in any order, so those that were live are still to be read. */
  liveRunSeqs: number[];
  cycleId: number;
  firingId: number;
}

/** The last successful turn under each brief. */
export const improverTurns = sqliteTable("improver_turns", {
  brief: text().$type<ImproverBrief>().primaryKey(),
  cursor: text({ mode: "json" }).$type<Cursor>().notNull(),
  filedTicketIds: text({ mode: "json" }).$type<number[]>().notNull(),
});
