import type { Miniflare } from "miniflare";
import { CommandFailure } from "../failure.ts";
import type { Migration } from "./manifest.ts";

type Database = Awaited<ReturnType<Miniflare["getD1Database"]>>;

/** Applies each new migration in one transaction with its record, in the table that wrangler would use. */
export async function migrate(database: Database, migrations: Migration[]): Promise<void> {
  await database
    .prepare(
      `CREATE TABLE IF NOT EXISTS d1_migrations (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`,
    )
    .run();
  const applied: string[] = (await database.prepare("SELECT name FROM d1_migrations").raw<[string]>()).flat();

  const unknown = applied.find((name) => !migrations.some((migration) => migration.name === name));
  if (unknown) {
    throw new CommandFailure(
      `A newer Signalbox has used this data folder (migration ${unknown}). Update, or choose another with --data.`,
    );
  }

  for (const { name, statements } of migrations) {
    if (applied.includes(name)) continue;
    await database.batch([
      ...statements.map((statement) => database.prepare(statement)),
      database.prepare("INSERT INTO d1_migrations (name) VALUES (?)").bind(name),
    ]);
  }
}
