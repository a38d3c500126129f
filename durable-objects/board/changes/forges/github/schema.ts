import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Finding, GitHubCredential } from "../../../../../protocol/forges.ts";

/** An App's token for the repository, which lasts an hour. */
export interface Installation {
  token: string;
  expiresAt: number;
  permissions: Record<string, string | undefined>;
}

/** What was made of earlier answers, by what was asked. An object forgets all else between two polls. */
export type Memory = Record<string, { etag?: string; value: unknown }>;

/** One row while the board is connected. Connecting again gives it a new id. */
export const connections = sqliteTable("github_connections", {
  id: integer().primaryKey({ autoIncrement: true }),
  repository: text().notNull(),
  apiUrl: text().notNull(),
  credential: text({ mode: "json" }).$type<GitHubCredential>().notNull(),
  installation: text({ mode: "json" }).$type<Installation>(),
  webhookSecret: text().notNull(),
  /** Where people reach Signalbox, for the link in a pull request. */
  origin: text().notNull(),
  findings: text({ mode: "json" }).$type<Finding[]>(),
  visitedAt: integer().notNull().default(0),
  limitedUntil: integer().notNull().default(0),
  heardAt: integer(),
});
export type Connection = typeof connections.$inferSelect;

/** A change about which there is something to ask or tell GitHub. */
export const pulls = sqliteTable("github_pulls", {
  changeId: integer().primaryKey(),
  dueAt: integer().notNull(),
  /** Counts the calls for a visit, so that one which comes during a visit is not taken as answered by it. */
  calls: integer().notNull().default(0),
  /** Visits in a row that brought nothing new. */
  quiet: integer().notNull().default(0),
  failures: integer().notNull().default(0),
  /** The title as last written, so that one which a person has edited on GitHub stays. */
  title: text(),
  hasHadCi: integer({ mode: "boolean" }).notNull().default(false),
  /** The reviews and comments that have been passed on or set aside. */
  heard: text({ mode: "json" }).$type<string[]>().notNull().default([]),
  revertNumber: integer(),
  memory: text({ mode: "json" }).$type<Memory>().notNull().default({}),
});
export type PullRow = typeof pulls.$inferSelect;
