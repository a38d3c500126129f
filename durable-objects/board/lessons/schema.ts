import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Author } from "../../../protocol/actors.ts";
import type { LessonState } from "../../../protocol/lessons.ts";

export const lessons = sqliteTable(
  "lessons",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    state: text().$type<LessonState>().notNull(),
    agent: text(),
    /** Set when it is the workspace's, and the same on every board. */
    sharedKey: text(),
    always: integer({ mode: "boolean" }).notNull().default(false),
    rule: text().notNull(),
    why: text().notNull(),
    appliesWhen: text().notNull(),
    /** What `lesson_search` indexes while it is accepted. */
    terms: text().notNull(),
    fingerprint: text().notNull(),
    /** Set once it is reworded: agents and memory files go on saying it the first way. */
    firstFingerprint: text(),
    recurrences: integer().notNull().default(0),
    /** Someone has promoted it, or declined to. */
    isOfferAnswered: integer({ mode: "boolean" }).notNull().default(false),
    promotionTicketId: integer(),
    author: text({ mode: "json" }).$type<Author>().notNull(),
    ticketId: integer(),
    runId: text(),
    decidedBy: text({ mode: "json" }).$type<Author>(),
    revision: integer().notNull().default(1),
    createdAt: integer().notNull(),
    /** Set while it is proposed. */
    expiresAt: integer(),
    recurredAt: integer(),
  },
  // All but the first are partial, so an ordinary lesson costs no written row in them.
  (table) => [
    index("lessons_by_fingerprint").on(table.fingerprint),
    index("reworded_lessons").on(table.firstFingerprint).where(sql`first_fingerprint is not null`),
    uniqueIndex("shared_lessons").on(table.sharedKey).where(sql`shared_key is not null`),
    index("proposed_lessons").on(table.expiresAt).where(sql`expires_at is not null`),
    index("lessons_by_ticket").on(table.ticketId).where(sql`ticket_id is not null`),
    index("promoted_lessons").on(table.promotionTicketId).where(sql`promotion_ticket_id is not null`),
    index("lessons_for_every_run").on(table.recurrences).where(sql`always = 1 and state = 'accepted'`),
    index("offered_lessons")
      .on(table.recurredAt)
      .where(sql`recurrences >= 3 and state = 'accepted' and is_offer_answered = 0 and shared_key is null`),
  ],
);
export type LessonRow = typeof lessons.$inferSelect;

/** In how many accepted lessons each term is. FTS5 can tell only by reading all of them. */
export const lessonTerms = sqliteTable("lesson_terms", {
  term: text().primaryKey(),
  lessons: integer().notNull(),
});
