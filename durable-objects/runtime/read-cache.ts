/**
 * Answers a repeated read from memory until one of its tables is written. So each feature reads what it needs where it
 * needs it, and a call still asks SQLite for little, which also spares billed rows.
 *
 * It is never stale, because an object is the only writer of its storage and every statement there is watched. A rollback
 * empties it. Rows are kept undecoded, so no two readers share an object.
 */
import { footprintsUnder } from "./footprint.ts";
import type { Migrations } from "./migrations.ts";

/** Roughly, since many objects share one isolate's memory. */
const CAPACITY_BYTES = 500_000;
const ENTRY_BYTES = 100;

/** A blob counts as too large to keep. */
const bytesOf = (values: unknown[]) =>
  values.reduce((sum: number, value) => {
    if (typeof value === "string") return sum + value.length;
    return sum + (typeof value === "number" || value === null ? 8 : Infinity);
  }, ENTRY_BYTES);

/** Returns the part of the storage that a `Store` uses. */
export function cacheReads(storage: DurableObjectStorage, migrations: Pick<Migrations, "migrations">) {
  const footprintOf = footprintsUnder(migrations);
  const statements = new Map<string, ReturnType<typeof study>>();
  /** By table: the number of the last write that may have changed it. */
  const changedAt = new Map<string, number>();
  let writes = 0;
  let bytes = 0;

  function study(statement: string) {
    bytes += bytesOf([statement]);
    return { footprint: footprintOf(statement), answers: new Map<string, { rows: unknown[][]; at: number }>() };
  }

  function recall(statement: string) {
    if (bytes > CAPACITY_BYTES) forget();
    const known = statements.get(statement) ?? study(statement);
    statements.set(statement, known);
    return known;
  }

  function forget(): void {
    statements.clear();
    bytes = 0;
  }

  // On the storage itself, so that it also sees what does not go through drizzle, such as a restore.
  const { sql } = storage;
  const execute = sql.exec.bind(sql);
  sql.exec = (statement, ...values) => {
    const { footprint } = recall(statement);
    if (!footprint) forget();
    else if ("changes" in footprint) for (const table of footprint.changes) changedAt.set(table, ++writes);
    return execute(statement, ...values);
  };

  function exec(statement: string, ...values: unknown[]) {
    const { footprint, answers } = recall(statement);
    const run = () => sql.exec(statement, ...values);
    if (!footprint || !("reads" in footprint) || footprint.reads.length === 0) return run();
    const { reads } = footprint;

    function readRows(): unknown[][] {
      const key = JSON.stringify(values);
      const known = answers.get(key);
      if (known && reads.every((table) => (changedAt.get(table) ?? 0) <= known.at)) return known.rows;

      const rows = (run().raw() as ArrayIterator<SqlStorageValue[]>).toArray();
      const size = rows.reduce((sum, row) => sum + bytesOf(row), bytesOf(values));
      if (size > CAPACITY_BYTES / 4) return rows;
      answers.set(key, { rows, at: writes });
      bytes += size;
      return rows;
    }
    return { raw: () => ({ toArray: readRows }), toArray: () => run().toArray(), next: () => run().next() };
  }

  function transactionSync<Value>(work: () => Value): Value {
    try {
      return storage.transactionSync(work);
    } catch (error) {
      forget();
      throw error;
    }
  }

  const cached = {
    exec,
    get databaseSize() {
      return sql.databaseSize;
    },
  };
  return { sql: cached, transactionSync } as DurableObjectStorage;
}
