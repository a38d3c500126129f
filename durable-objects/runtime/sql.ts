import { and, type Column, gte, lt, type SQL, sql } from "drizzle-orm";

/** As a range, which an index can serve, and LIKE cannot. */
export const startsWith = (column: Column, prefix: string) => and(gte(column, prefix), lt(column, `${prefix}\uffff`));

/** The values travel as one parameter, since a statement may have only 100. */
export const isAmong = (value: Column | SQL, values: readonly (string | number)[]) =>
  sql`${value} in (select value from json_each(${JSON.stringify(values)}))`;
