import type { DrizzleSqliteDODatabase } from "drizzle-orm/durable-sqlite";
import { migrate } from "drizzle-orm/durable-sqlite/migrator";

export type Migrations = Parameters<typeof migrate>[1];

export const countOf = ({ journal }: Migrations) => journal.entries.length;

/** All of them, or the first few, which gives the tables of an earlier release. */
export function applyMigrations(db: DrizzleSqliteDODatabase, { journal, migrations }: Migrations, count?: number) {
  return migrate(db, { journal: { entries: journal.entries.slice(0, count) }, migrations });
}
