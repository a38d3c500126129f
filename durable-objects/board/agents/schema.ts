import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { ticketReference } from "../tickets/schema.ts";

/** The last comment that an agent had responded to on a ticket, once the run that said so has been removed. */
export const commentCursors = sqliteTable(
  "comment_cursors",
  { ticketId: ticketReference(), agent: text().notNull(), commentId: integer().notNull() },
  (table) => [primaryKey({ columns: [table.ticketId, table.agent] })],
);
