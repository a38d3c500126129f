import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { EmailSettings } from "../../../protocol/email.ts";

/** One row, once an admin has changed anything. */
export const emailSettings = sqliteTable("email_settings", {
  id: integer().primaryKey(),
  settings: text({ mode: "json" }).$type<EmailSettings>().notNull(),
  /** Where people reach Signalbox, for links. A message does not say. */
  origin: text().notNull(),
});

export const emailKeys = sqliteTable("email_keys", {
  sender: text().primaryKey(),
  hash: text().notNull(),
  createdAt: integer().notNull(),
});
