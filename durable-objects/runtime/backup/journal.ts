/** While a backup of several pages is under way, triggers note which rows are written. At other times there are none. */
import { HOUR } from "../../../protocol/time.ts";
import { tablesInOrder } from "./tables.ts";

const KEY = "backup-started-at";
const ABANDONED_AFTER_MS = 6 * HOUR;
const rowsTouchedBy = { insert: ["new"], update: ["old", "new"], delete: ["old"] };

/** When the backup that the journal is kept for began, which is also its name. */
export const journalKeptSince = ({ kv }: DurableObjectStorage) => kv.get<number>(KEY);

export function startJournal(storage: DurableObjectStorage, now: number): void {
  endJournal(storage);
  storage.kv.put(KEY, now);
  storage.sql.exec("create table _journal (name text not null, id integer not null)");
  for (const table of tablesInOrder(storage.sql)) {
    for (const [change, rows] of Object.entries(rowsTouchedBy)) {
      const entries = rows.map((row) => `select '${table}', ${row}.rowid`).join(" union ");
      storage.sql.exec(
        `create trigger "_journal_${table}_${change}" after ${change} on "${table}" begin insert into _journal ${entries}; end`,
      );
    }
  }
}

export function entryAfter({ sql }: DurableObjectStorage, seq: number) {
  const query = "select rowid as seq, name, id from _journal where rowid > ? order by 1 limit 1";
  return sql.exec<{ seq: number; name: string; id: number }>(query, seq).toArray()[0];
}

export function endJournal({ sql, kv }: DurableObjectStorage): void {
  if (!kv.delete(KEY)) return;
  const triggers = sql.exec("select name from sqlite_master where type = 'trigger' and name glob '_journal_*'");
  for (const { name } of triggers.toArray()) sql.exec(`drop trigger "${name}"`);
  sql.exec("drop table _journal");
}

export function endAbandonedJournal(storage: DurableObjectStorage, now: number): void {
  if ((journalKeptSince(storage) ?? now) < now - ABANDONED_AFTER_MS) storage.transactionSync(() => endJournal(storage));
}
