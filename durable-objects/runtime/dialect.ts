/**
 * Drizzle writes each query's SQL afresh, and its general way of doing so took half of a claim's time. This writes the
 * common parts of a query directly, and leaves all others to drizzle.
 */
import { Column, Name, Param, Placeholder, type Query, SQL, type SQLChunk, StringChunk, sql } from "drizzle-orm";
import { DrizzleSqliteDODatabase, SQLiteDOSession } from "drizzle-orm/durable-sqlite";
import { type SelectedFieldsOrdered, SQLiteSyncDialect, SQLiteTable } from "drizzle-orm/sqlite-core";

/** Drizzle's dialect has this, and keeps it out of its types. */
type BuildSelection = (fields: SelectedFieldsOrdered, options?: { isSingleTable?: boolean }) => SQL;

const names = new WeakMap<Column | SQLiteTable, { full: string; bare: string }>();

/** SQLite compiles a sorted query again for each bare `?` that it is given. With a plus it keeps its plan, and its index. */
const PARAMETER = "+?";

/** It does the same for a limit that is bound, so the number goes into the text. */
const buildLimit = (limit?: number) =>
  limit === undefined || limit < 0 ? undefined : sql.raw(` limit ${BigInt(limit)}`);

/** One for each store, since drizzle knows a table by its name, and two stores may use the same. */
function quickDialect(): SQLiteSyncDialect {
  const general = Object.assign(new SQLiteSyncDialect({ casing: "snake_case" }), { escapeParam: () => PARAMETER });

  function nameOf(part: Column | SQLiteTable) {
    let name = names.get(part);
    if (!name) {
      name = { full: general.sqlToQuery(sql`${part}`).sql, bare: general.sqlToQuery(sql`${part}`, "indexes").sql };
      names.set(part, name);
    }
    return name;
  }

  function write(chunk: SQLChunk, params: unknown[]): string {
    if (chunk === undefined) return "";
    if (chunk instanceof StringChunk) return chunk.value.join("");
    if (chunk instanceof SQL) return chunk.queryChunks.reduce((text: string, each) => text + write(each, params), "");
    if (chunk instanceof Column || chunk instanceof SQLiteTable) return nameOf(chunk).full;
    if (chunk instanceof Name) return general.escapeName(chunk.value);
    if (Array.isArray(chunk)) return `(${chunk.map((each) => write(each, params)).join(", ")})`;
    if (chunk instanceof Param && !(chunk.value instanceof Placeholder)) {
      params.push(chunk.value === null ? null : chunk.encoder.mapToDriverValue(chunk.value));
      return PARAMETER;
    }
    const rare = general.sqlToQuery(new SQL([chunk]));
    params.push(...rare.params);
    return rare.sql;
  }

  function sqlToQuery(query: SQL): Query {
    const params: unknown[] = [];
    return { sql: write(query, params), params };
  }

  const buildSelection: BuildSelection = (fields, options) =>
    options?.isSingleTable && fields.every(({ field }) => field instanceof Column)
      ? sql.raw(fields.map(({ field }) => nameOf(field as Column).bare).join(", "))
      : (general as unknown as { buildSelection: BuildSelection }).buildSelection(fields, options);

  return Object.assign(new SQLiteSyncDialect({ casing: "snake_case" }), { sqlToQuery, buildSelection, buildLimit });
}

export function drizzleOn(storage: DurableObjectStorage): DrizzleSqliteDODatabase {
  const dialect = quickDialect();
  const session = new SQLiteDOSession<Record<string, never>, Record<string, never>>(storage, dialect, undefined);
  return new DrizzleSqliteDODatabase("sync", dialect, session, undefined);
}
