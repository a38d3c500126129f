import { and, type Column, gte, lt } from "drizzle-orm";

/** As a range, which an index can serve, and LIKE cannot. */
export const startsWith = (column: Column, prefix: string) => and(gte(column, prefix), lt(column, `${prefix}\uffff`));
