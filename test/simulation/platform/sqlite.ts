import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";

export type Sqlite = ReturnType<typeof openSqlite>;
export type Row = Record<string, never>;

/** Node's SQLite in memory, with the `exec` and `transactionSync` of a Durable Object's storage. */
export function openSqlite() {
  const database = new DatabaseSync(":memory:");
  const prepared = new Map<string, { statement: StatementSync; names: string[] }>();

  function prepare(sql: string) {
    const statement = database.prepare(sql);
    statement.setReturnArrays(true);
    const entry = { statement, names: statement.columns().map(({ name }) => name) };
    prepared.set(sql, entry);
    return entry;
  }

  function exec(sql: string, ...values: SQLInputValue[]) {
    const { statement, names } = prepared.get(sql) ?? prepare(sql);
    const rows = statement.all(...values) as unknown as unknown[][];
    const toArray = () => rows.map((row) => Object.fromEntries(row.map((value, at) => [names[at], value])) as Row);
    return { toArray, next: () => ({ value: toArray()[0] }), raw: () => ({ toArray: () => rows }) };
  }

  function transactionSync<Value>(work: () => Value): Value {
    exec("savepoint work");
    try {
      return work();
    } catch (error) {
      exec("rollback to work");
      throw error;
    } finally {
      exec("release work");
    }
  }

  return {
    exec,
    transactionSync,
    query: (sql: string, ...values: SQLInputValue[]) => exec(sql, ...values).toArray(),
    runScript: (sql: string) => database.exec(sql),
    close: () => database.close(),
  };
}
