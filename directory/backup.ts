/** The directory's rows, out and in. All but the audit log, which is only added to, are read in one transaction. */
import { getTableName, is } from "drizzle-orm";
import { SQLiteTable } from "drizzle-orm/sqlite-core";
import journal from "../migrations/directory/meta/_journal.json";
import type { Cell, Rows } from "../protocol/backups.ts";
import type { Reply } from "../protocol/operations.ts";
import { numberInCursor } from "../protocol/paging.ts";
import * as schema from "./schema.ts";

export const directoryMigrations = journal.entries.length;

const AUDIT_ENTRIES_PER_PAGE = 500;
const auditLog = getTableName(schema.auditLog);

/** People come first, since they are all that other rows refer to. */
const tables = [...new Set([schema.people, ...Object.values(schema)])]
  .filter((each) => is(each, SQLiteTable))
  .map(getTableName);

const toRows = (table: string, records: Record<string, Cell>[]): Rows => ({
  table,
  columns: Object.keys(records[0] ?? {}),
  rows: records.map(Object.values),
});

export async function dumpDirectory(database: D1Database, cursor?: string): Promise<Reply<"readBackupPage">> {
  const page = { migrations: directoryMigrations, corrections: [] };
  const select = (table: string, rest = "") => database.prepare(`select rowid as rowid, * from ${table} ${rest}`);

  if (cursor === undefined) {
    const small = tables.filter((table) => table !== auditLog);
    const found = await database.batch<Record<string, Cell>>(small.map((table) => select(table)));
    return {
      ...page,
      tables: small.map((table, index) => toRows(table, found[index]?.results ?? [])),
      nextCursor: "0",
    };
  }
  const entries = select(auditLog, "where rowid > ? order by 1 limit ?");
  const { results } = await entries.bind(numberInCursor(cursor), AUDIT_ENTRIES_PER_PAGE).all<Record<string, Cell>>();
  const last = results[AUDIT_ENTRIES_PER_PAGE - 1];
  return { ...page, tables: [toRows(auditLog, results)], nextCursor: last ? String(last.rowid) : null };
}

/** The boards are listed at once, so that a restore that is cut short leaves no store which nobody knows of. */
export async function emptyDirectory(database: D1Database, slugs: string[], now: number): Promise<void> {
  await database.batch([
    ...tables.toReversed().map((table) => database.prepare(`delete from ${table}`)),
    database
      .prepare("insert into boards (slug, name, created_at) select value, value, ? from json_each(?)")
      .bind(now, JSON.stringify(slugs)),
  ]);
}

/** D1 is migrated by the deploy, so rows of an older release go into today's tables, by their columns' names. */
export async function loadDirectory(database: D1Database, loaded: Rows[]): Promise<void> {
  const inserts = loaded
    .filter(({ rows }) => rows.length > 0)
    .map(({ table, columns, rows }) => {
      const [names, values] = [columns.map((name) => `"${name}"`), columns.map((_, index) => `value ->> ${index}`)];
      const insert = `insert or replace into "${table}" (${names.slice(1)}) select ${values.slice(1)} from json_each(?)`;
      return database.prepare(insert).bind(JSON.stringify(rows));
    });
  if (inserts.length > 0) await database.batch(inserts);
}
