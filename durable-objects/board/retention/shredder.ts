import { type SQL, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { limits } from "../../../protocol/limits.ts";
import type { Context } from "../../runtime/context.ts";

/** Deletes a bounded number of rows, since each counts as a written one. What it leaves is for the next sweep. */
export class Shredder {
  readonly #db: Context["db"];
  #left: number = limits.rowsPrunedPerSweep;

  constructor(db: Context["db"]) {
    this.#db = db;
  }

  get isSpent(): boolean {
    return this.#left <= 0;
  }

  /** The oldest first. */
  delete(table: SQLiteTable, where: SQL | undefined): void {
    if (this.isSpent) return;
    const chosen = sql`rowid in (select rowid from ${table} where ${where} order by rowid limit ${this.#left})`;
    this.#left -= this.#db.delete(table).where(chosen).returning({ one: sql`1` }).all().length;
  }
}
