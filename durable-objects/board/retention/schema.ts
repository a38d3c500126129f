import { integer, sqliteTable } from "drizzle-orm/sqlite-core";

/** One row, once the board has been larger than its transcripts may be: what they took when last added up. */
export const transcriptTotals = sqliteTable("transcript_totals", {
  id: integer().primaryKey(),
  bytes: integer().notNull(),
  /** Every run up to this one had ended. */
  runSeq: integer().notNull(),
});
