import { blob, index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Author } from "../../../protocol/actors.ts";
import { members, ticketReference, tickets } from "../tickets/schema.ts";

const author = () => text({ mode: "json" }).$type<Author>().notNull();

/** A document is its revisions, and has no row of its own. */
export const documentRevisions = sqliteTable(
  "document_revisions",
  {
    ticketId: ticketReference(),
    name: text().notNull(),
    revision: integer().notNull(),
    author: author(),
    createdAt: integer().notNull(),
    body: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.ticketId, table.name, table.revision] })],
);

export const attachments = sqliteTable(
  "attachments",
  {
    // A number is never used twice, so an old link cannot lead to another file.
    id: integer().primaryKey({ autoIncrement: true }),
    /** Null while it is loose. */
    ticketId: integer().references(() => tickets.id, { onDelete: "cascade" }),
    name: text().notNull(),
    sizeBytes: integer().notNull(),
    author: author(),
    createdAt: integer().notNull(),
  },
  (table) => [index("attachments_by_ticket").on(table.ticketId)],
);
export type AttachmentRow = typeof attachments.$inferSelect;

export const attachmentChunks = sqliteTable(
  "attachment_chunks",
  {
    attachmentId: integer()
      .notNull()
      .references(() => attachments.id, { onDelete: "cascade" }),
    offsetBytes: integer().notNull(),
    content: blob({ mode: "buffer" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.attachmentId, table.offsetBytes] })],
);

export const notebooks = sqliteTable("notebooks", {
  agent: text()
    .primaryKey()
    .references(() => members.name, { onDelete: "cascade" }),
  body: text().notNull(),
  revision: integer().notNull(),
  author: author(),
  updatedAt: integer().notNull(),
});
