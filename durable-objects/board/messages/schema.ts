import { index, integer, sqliteTable } from "drizzle-orm/sqlite-core";
import { ticketReference } from "../tickets/schema.ts";

export const filedMessages = sqliteTable(
  "filed_messages",
  {
    messageId: integer().primaryKey(),
    ticketId: ticketReference(),
    isComment: integer({ mode: "boolean" }).notNull(),
    filesTaken: integer().notNull(),
    wantsOutcomes: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [index("messages_by_ticket").on(table.ticketId)],
);
