import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ImportAccount } from "../../../protocol/imports.ts";
import type { Numbering } from "../../../protocol/numbering.ts";
import type { Traffic } from "../../../protocol/traffic.ts";

/** One row, on a board that an import made. */
export const imports = sqliteTable("imports", {
  id: integer().primaryKey(),
  origin: text().notNull(),
  numbering: text({ mode: "json" }).$type<Numbering>().notNull().default([]),
  haltReason: text().notNull().default(""),
  awaitsResume: integer({ mode: "boolean" }).notNull().default(false),
  hasRun: integer({ mode: "boolean" }).notNull().default(false),
  /** The automations' revision for as long as they are the defaults. */
  defaultsRevision: integer().notNull().default(1),
  unfinishedSince: integer(),
  account: text({ mode: "json" }).$type<ImportAccount>(),
  lastDelivery: text({ mode: "json" }).$type<Traffic["lastDelivery"]>(),
  lastError: text({ mode: "json" }).$type<Traffic["lastError"]>(),
});
export type ImportRow = typeof imports.$inferSelect;

/** These rows outlive what they stand for, which is how something that a person deleted stays deleted. */
export const importedNames = sqliteTable("imported_names", { key: text().primaryKey(), name: text().notNull() });

export const importedTickets = sqliteTable("imported_tickets", {
  /** Its number in the source. */
  id: integer().primaryKey(),
  digest: text().notNull(),
  /** The ticket's, when the import last wrote it. Any other means that it has been edited here. */
  revision: integer().notNull(),
  lastCommentId: integer().notNull(),
  lastActivityId: integer().notNull(),
  files: text({ mode: "json" }).$type<Record<string, number>>().notNull(),
});
export type ImportedTicketRow = typeof importedTickets.$inferSelect;
