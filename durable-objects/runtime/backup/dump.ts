/**
 * An object's pages add up to one moment of it, though it goes on working meanwhile. The tables are read in turn, and
 * then every row that was written since the first page, until a page has caught up. An object that fits one page is
 * spared the journal that this takes.
 */
import type { Cell, Rows } from "../../../protocol/backups.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Reply } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { endJournal, entryAfter, journalKeptSince, startJournal } from "./journal.ts";
import { readRow, readSequences, tablesInOrder } from "./tables.ts";

const START = Number.MIN_SAFE_INTEGER;

const sizeOf = (cell: Cell) =>
  typeof cell === "string" ? cell.length : typeof cell === "object" && cell ? cell.base64.length : 8;

export function dumpPage(
  storage: DurableObjectStorage,
  migrations: number,
  now: number,
  cursor?: string,
): Reply<"readBackupPage"> {
  const tables = tablesInOrder(storage.sql);
  const page = { migrations, tables: [] as Rows[], corrections: [] as Rows[] };
  // One step past the last table is the journal.
  let [startedAt = now, migrationsAtStart = migrations, step = 0, after = START] = cursor?.split(":").map(Number) ?? [];
  if (cursor !== undefined && (startedAt !== journalKeptSince(storage) || migrationsAtStart !== migrations)) {
    throw refuse("conflict", "Another backup, a restore or an upgrade has come between. Start this backup again.");
  }

  let bytes = 0;
  function add(list: Rows[], found: Rows): void {
    const last = list.at(-1);
    if (last?.table === found.table) last.rows.push(...found.rows);
    else list.push(found);
    for (const cell of found.rows.flat()) bytes += sizeOf(cell);
  }

  while (bytes < limits.backupPageBytes) {
    const table = tables[step];
    if (table !== undefined) {
      const next = readRow(storage.sql, table, ">", after);
      add(page.tables, next);
      [step, after] = next.rows[0] ? [step, Number(next.rows[0][0])] : [step + 1, START];
      continue;
    }

    const entry = cursor === undefined ? undefined : entryAfter(storage, after);
    if (!entry) {
      page.tables.push(readSequences(storage.sql));
      if (cursor !== undefined) endJournal(storage);
      return { ...page, nextCursor: null };
    }
    const written = readRow(storage.sql, entry.name, "=", entry.id);
    add(page.corrections, written.rows.length > 0 ? written : { ...written, rows: [[entry.id]] });
    after = entry.seq;
  }

  if (cursor === undefined) startJournal(storage, now);
  return { ...page, nextCursor: [startedAt, migrations, step, after].join(":") };
}
