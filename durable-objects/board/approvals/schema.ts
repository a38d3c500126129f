import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Author } from "../../../protocol/actors.ts";
import type { Approval, ApprovalState } from "../../../protocol/approvals.ts";

export const approvals = sqliteTable(
  "approvals",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    kind: text().$type<Approval["subject"]["kind"]>().notNull(),
    key: text().notNull(),
    ticketId: integer(),
    title: text().notNull(),
    content: text().notNull(),
    document: text({ mode: "json" }).$type<{ name: string; revision: number }>(),
    digest: text().notNull(),
    state: text().$type<ApprovalState>().notNull(),
    askedBy: text({ mode: "json" }).$type<Author>().notNull(),
    decidedBy: text({ mode: "json" }).$type<Author>(),
    note: text(),
    createdAt: integer().notNull(),
    expiresAt: integer().notNull(),
    endedAt: integer(),
  },
  (table) => [
    index("approvals_by_subject").on(table.kind, table.key),
    index("approvals_by_ticket").on(table.ticketId).where(sql`ticket_id is not null`),
    index("pending_approvals").on(table.expiresAt).where(sql`ended_at is null`),
  ],
);
export type ApprovalRow = typeof approvals.$inferSelect;
