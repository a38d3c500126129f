/** KittyClaw's files have no version, and gain tables and columns on first use. So this reads what is there, and says what else is. */
import { chmodSync, copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { plural, sameName } from "../../protocol/words.ts";
import { CommandFailure, hasCode } from "../failure.ts";

type Wanted = Record<string, readonly string[]>;

/** Every value is text. A null, and a column that the file lacks, are empty. */
export type Rows<Tables extends Wanted> = { [Table in keyof Tables]: Record<Tables[Table][number], string>[] };

export interface Database<Tables extends Wanted> {
  rows: Rows<Tables>;
  /** The tables and columns that hold something and were not asked for. */
  unread: { tables: { name: string; rows: number }[]; columns: string[] };
  /** Those that were asked for and are not there. */
  missing: string[];
}

const COPY_ATTEMPTS = 3;
const suffixes = ["", "-wal", "-journal"];

/** From a copy, since even a reader of a database in WAL mode makes files beside it. */
export function readDatabase<const Tables extends Wanted>(path: string, wanted: Tables): Database<Tables> {
  const folder = mkdtempSync(join(tmpdir(), "signalbox-import-"));
  let db: DatabaseSync | undefined;
  try {
    db = new DatabaseSync(copyAtRest(path, join(folder, "copy.db")));
    return readTables(db, wanted) as Database<Tables>;
  } catch (error) {
    if (!hasCode(error, "ERR_SQLITE_ERROR")) throw error;
    throw new CommandFailure(`${path} cannot be read: ${(error as Error).message}. Restore it from a backup.`);
  } finally {
    db?.close();
    rmSync(folder, { recursive: true });
  }
}

function copyAtRest(path: string, copy: string): string {
  const stamp = () =>
    suffixes
      .map((suffix) => statSync(path + suffix, { throwIfNoEntry: false }))
      .map((file) => `${file?.size} ${file?.mtimeMs}`)
      .join();
  for (let attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
    const before = stamp();
    for (const suffix of suffixes) {
      rmSync(copy + suffix, { force: true });
      if (!existsSync(path + suffix)) continue;
      copyFileSync(path + suffix, copy + suffix);
      chmodSync(copy + suffix, 0o600);
    }
    if (stamp() === before) return copy;
  }
  throw new CommandFailure(`${path} keeps changing. Close KittyClaw, and run this again.`);
}

const quote = (name: string) => `"${name.replaceAll('"', '""')}"`;
const decoder = new TextDecoder();

function readTables(db: DatabaseSync, wanted: Wanted): Database<Wanted> {
  const namesOf = (query: string, ...values: string[]) =>
    db
      .prepare(query)
      .all(...values)
      .map(({ name }) => String(name));
  const count = (from: string) => Number(db.prepare(`select count(*) as total from ${from}`).get()?.total);
  const tables = namesOf("select name from sqlite_schema where type = 'table' order by name");
  const result: Database<Wanted> = { rows: {}, unread: { tables: [], columns: [] }, missing: [] };

  for (const [table, columns] of Object.entries(wanted)) {
    const present = namesOf("select name from pragma_table_info(?)", table);
    result.rows[table] = present.length > 0 ? readRows(db, table, columns, present) : [];
    if (present.length === 0) result.missing.push(table);
    else result.missing.push(...without(columns, present).map((column) => `${table}.${column}`));
    for (const column of without(present, columns)) {
      const filled = count(`${quote(table)} where cast(${quote(column)} as text) not in ('', '0', '0.0')`);
      if (filled > 0) result.unread.columns.push(`${table}.${column} (${plural(filled, "value")})`);
    }
  }
  for (const name of without(tables, Object.keys(wanted)).filter((each) => !/^(sqlite_|__EF)/.test(each))) {
    const rows = count(quote(name));
    if (rows > 0) result.unread.tables.push({ name, rows });
  }
  return result;
}

const without = (names: readonly string[], others: readonly string[]) =>
  names.filter((name) => !others.some((other) => sameName(name, other)));

/** As bytes, since the driver ends a text at its first NUL. */
function readRows(db: DatabaseSync, table: string, columns: readonly string[], present: string[]) {
  const absent = without(columns, present);
  const list = columns.map((name) => `${absent.includes(name) ? "null" : `cast(${quote(name)} as blob)`} as ${name}`);
  const asText = (value: unknown) =>
    value instanceof Uint8Array ? decoder.decode(value).replaceAll("\0", "\uFFFD") : "";
  return db
    .prepare(`select ${list.join(", ")} from ${quote(table)}`)
    .all()
    .map((row) => Object.fromEntries(columns.map((name) => [name, asText(row[name])])));
}
