import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { type Author, OWNER, type PersonRole, type TokenRole } from "../protocol/actors.ts";
import type { Mark } from "../protocol/briefing.ts";

export const boards = sqliteTable("boards", {
  slug: text().primaryKey(),
  name: text().notNull(),
  createdAt: integer().notNull(),
});

const person = () => ({
  name: text().primaryKey(),
  displayName: text().notNull(),
  /** In lower case. */
  email: text().unique(),
  role: text().$type<PersonRole>().notNull(),
  /** Null is every board. */
  boards: text({ mode: "json" }).$type<string[]>(),
  createdAt: integer().notNull(),
});

export const people = sqliteTable("people", person());

/** Who someone will be once they accept. Until then they are no person, so nothing else can let them in. */
export const invitations = sqliteTable("invitations", {
  ...person(),
  id: text().notNull(),
  hash: text().notNull().unique(),
  invitedBy: text().notNull(),
  expiresAt: integer().notNull(),
});

export const tokens = sqliteTable("tokens", {
  id: text().primaryKey(),
  hash: text().notNull().unique(),
  name: text().notNull(),
  role: text().$type<TokenRole>().notNull(),
  board: text(),
  createdAt: integer().notNull(),
  /** No reference, since some tokens outlive their maker. */
  createdBy: text().notNull().default(OWNER),
  orphanedAt: integer(),
  lastUsedAt: integer(),
});

/** When the assertion of Cloudflare Access that it goes back to ends. Null if it goes back to none. */
const accessEndsAt = () => integer();

const personal = () => ({
  id: text().primaryKey(),
  hash: text().notNull().unique(),
  person: text()
    .notNull()
    .references(() => people.name, { onDelete: "cascade" }),
  createdAt: integer().notNull(),
  expiresAt: integer().notNull(),
  accessEndsAt: accessEndsAt(),
});

export const signInLinks = sqliteTable("sign_in_links", personal());

export const sessions = sqliteTable("sessions", {
  ...personal(),
  /** Unique, so that two browsers that race for one link cannot both win. */
  linkId: text().notNull().unique(),
  device: text().notNull(),
  lastUsedAt: integer().notNull(),
});

/** Kept until the login expires, so that it is answered once and collected once. */
export const loginAnswers = sqliteTable("login_answers", {
  id: text().primaryKey(),
  person: text()
    .notNull()
    .references(() => people.name, { onDelete: "cascade" }),
  state: text().$type<"approved" | "denied" | "collected">().notNull(),
  expiresAt: integer().notNull(),
  accessEndsAt: accessEndsAt(),
});

export const briefingMarks = sqliteTable(
  "briefing_marks",
  {
    person: text()
      .notNull()
      .references(() => people.name, { onDelete: "cascade" }),
    itemId: text().notNull(),
    state: text().$type<Mark["state"]>().notNull(),
    until: integer(),
    markedAt: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.person, table.itemId] })],
);

export const dailyBriefings = sqliteTable("daily_briefings", {
  person: text()
    .primaryKey()
    .references(() => people.name, { onDelete: "cascade" }),
  channelId: integer().notNull(),
  at: text().notNull(),
  timeZone: text().notNull(),
  /** The last local date that needs no briefing any more. */
  lastDate: text(),
});

export const pingAddresses = sqliteTable("ping_addresses", {
  hash: text().primaryKey(),
  board: text().notNull(),
});

export const auditLog = sqliteTable(
  "audit_log",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    at: integer().notNull(),
    actor: text({ mode: "json" }).$type<Author>().notNull(),
    credentialId: text().notNull(),
    operation: text().notNull(),
    board: text(),
    input: text().notNull(),
  },
  (table) => [index("audit_by_board").on(table.board)],
);

export const idempotencyRecords = sqliteTable("idempotency_records", {
  key: text().primaryKey(),
  digest: text().notNull(),
  reply: text({ mode: "json" }).notNull(),
  expiresAt: integer().notNull(),
});
