import { and, type Column, count, getTableName, gte, lt, max, type Placeholder, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Context } from "./context.ts";

/** As a range, which an index can serve, and LIKE cannot. */
export const startsWith = (column: Column, prefix: string | Placeholder) =>
  and(gte(column, prefix), lt(column, sql`${prefix} || char(0xffff)`));

/** The values travel as one parameter, since a statement may have only 100. */
export const isAmong = (value: Column | SQL, values: readonly (string | number)[]) =>
  sql`${value} in (select value from json_each(${JSON.stringify(values)}))`;

export const countRows = (db: Context["db"], table: SQLiteTable, where?: SQL) =>
  db.select({ total: count() }).from(table).where(where).get()?.total ?? 0;

/** Deletes all but the rows that were added last, and at most so many. */
export const keepNewest = (db: Context["db"], table: SQLiteTable, rows: number) =>
  db.delete(table).where(sql`rowid <= (select max(rowid) from ${table}) - ${rows}`).run();

/** Of a column of ids, and 0 when its table is empty. */
export const highest = (db: Context["db"], ids: SQLiteColumn) =>
  Number(
    db
      .select({ id: max(ids) })
      .from(ids.table)
      .get()?.id ?? 0,
  );

/** Of a table that never uses an id twice: the highest that it has given out, deleted rows included. */
export const lastIdUsed = (db: Context["db"], table: SQLiteTable) =>
  db.all<{ seq: number }>(sql`select seq from sqlite_sequence where name = ${getTableName(table)}`)[0]?.seq ?? 0;

export function skipIdsUpTo(db: Context["db"], table: SQLiteTable, id: number): void {
  if (id <= lastIdUsed(db, table)) return;
  db.run(sql`delete from sqlite_sequence where name = ${getTableName(table)}`);
  db.run(sql`insert into sqlite_sequence (name, seq) values (${getTableName(table)}, cast(${id} as integer))`);
}
