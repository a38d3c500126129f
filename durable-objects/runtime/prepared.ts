import { eq, min, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Context } from "./context.ts";

type Database = Context["db"];

/** A query that is built once for each object, and not each time that it runs. It is for those that most calls make. */
export function prepared<Query>(build: (db: Database) => { prepare(): Query }): (ctx: Context) => Query {
  const queries = new WeakMap<Database, Query>();
  return ({ db }) => {
    const query = queries.get(db) ?? build(db).prepare();
    queries.set(db, query);
    return query;
  };
}

/** Stands in a prepared query for a value that it is given by name. */
export const given = sql.placeholder;

/** Finds the rows that have a value in one column. */
export function rowsBy<Table extends SQLiteTable, Column extends SQLiteColumn>(table: Table, column: Column) {
  const query = prepared((db) =>
    db
      .select()
      .from<SQLiteTable>(table)
      .where(eq(column, given("value"))),
  );
  return (ctx: Context, value: Column["_"]["data"]) => query(ctx).all({ value }) as Table["$inferSelect"][];
}

/** A chore's `dueAt`, from a column of times. */
export function earliestOf(times: SQLiteColumn, where?: SQL): (ctx: Context) => number | null {
  const query = prepared((db) =>
    db
      .select({ at: min(times).mapWith(Number) })
      .from(times.table)
      .where(where),
  );
  return (ctx) => query(ctx).get()?.at ?? null;
}
