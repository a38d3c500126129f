/** An object's tables as SQLite knows them, so that a new one is in the backup without being listed anywhere. */
import type { Cell, Rows } from "../../../protocol/backups.ts";

/** The last number given out by each table that never uses one twice. */
const SEQUENCES = "sqlite_sequence";

const valuesOf = (sql: SqlStorage, query: string, ...bindings: string[]) =>
  [...sql.exec(query, ...bindings).raw()].map(([value]) => String(value));

/** Each after those that it refers to. Search indexes are left out, since triggers fill them as the rows come back. */
export function tablesInOrder(sql: SqlStorage): string[] {
  const all = sql.exec<{ name: string; type: string }>("pragma table_list").toArray();
  const ours = all.filter(({ name, type }) => type === "table" && !/^(_|sqlite_)/.test(name));
  const ordered = new Set<string>();

  function add(table: string): void {
    if (ordered.has(table)) return;
    const parents = valuesOf(sql, 'select "table" from pragma_foreign_key_list(?)', table);
    for (const parent of parents) if (parent !== table) add(parent);
    ordered.add(table);
  }
  for (const name of ours.map(({ name }) => name).sort()) add(name);
  return [...ordered];
}

/** One row to a query: a row can be a megabyte, and a cursor that is left half read keeps its table locked. */
export function readRow(sql: SqlStorage, table: string, relation: "=" | ">", rowid: number): Rows {
  const cursor = sql.exec(
    `select rowid as rowid, * from "${table}" where rowid ${relation} ? order by 1 limit 1`,
    rowid,
  );
  return { table, columns: cursor.columnNames, rows: [...cursor.raw()].map((row) => row.map(toCell)) };
}

export function readSequences(sql: SqlStorage): Rows {
  const cursor = sql.exec(`select rowid as rowid, * from ${SEQUENCES}`);
  return { table: SEQUENCES, columns: cursor.columnNames, rows: [...cursor.raw()].map((row) => row.map(toCell)) };
}

export function insertRows(sql: SqlStorage, { table, columns, rows }: Rows): void {
  if (table === SEQUENCES) sql.exec(`delete from ${SEQUENCES}`);
  const names = columns.map((name) => `"${name}"`);
  const insert = `insert into "${table}" (${names}) values (${names.map(() => "?")}) on conflict do nothing`;
  for (const row of rows) sql.exec(insert, ...row.map(fromCell));
}

const toCell = (value: SqlStorageValue): Cell =>
  value instanceof ArrayBuffer ? { base64: Buffer.from(value).toString("base64") } : value;

const fromCell = (cell: Cell) => (typeof cell === "object" && cell ? Buffer.from(cell.base64, "base64") : cell);
