import { readdirSync, readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";

/** The part of a Durable Object's storage that a store uses, on Node's SQLite, with a store's real migrations applied. */
export function openStorage(store) {
  const database = new DatabaseSync(":memory:");
  const folder = new URL(`../../migrations/${store}/`, import.meta.url);
  for (const file of readdirSync(folder)
    .filter((name) => name.endsWith(".sql"))
    .sort()) {
    database.exec(readFileSync(new URL(file, folder), "utf8"));
  }

  const statements = new Map();
  function exec(sql, ...values) {
    if (!statements.has(sql)) statements.set(sql, database.prepare(sql));
    const statement = statements.get(sql);
    statement.setReturnArrays(true);
    const rows = statement.all(...values);
    const toArray = () => {
      const names = statement.columns().map(({ name }) => name);
      return rows.map((row) => Object.fromEntries(row.map((value, index) => [names[index], value])));
    };
    return { toArray, next: () => ({ value: toArray()[0] }), raw: () => ({ toArray: () => rows }) };
  }

  function transactionSync(work) {
    database.exec("begin");
    try {
      const value = work();
      database.exec("commit");
      return value;
    } catch (error) {
      database.exec("rollback");
      throw error;
    }
  }

  return { sql: { exec }, transactionSync, query: (sql, ...values) => exec(sql, ...values).toArray() };
}
