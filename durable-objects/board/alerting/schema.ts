import { integer, sqliteTable, uniqueIndex } from "drizzle-orm/sqlite-core";

export const triages = sqliteTable(
  "triages",
  { ticketId: integer().primaryKey(), alertId: integer().notNull(), episode: integer().notNull() },
  (table) => [uniqueIndex("triages_by_alert").on(table.alertId, table.episode)],
);
