/** Rows that were written during a backup come at the end of their store. This puts them in place of what they correct. */
import type { Cell, Rows } from "../../protocol/backups.ts";
import type { Page } from "./file.ts";

export function createCorrections() {
  const byTable = new Map<string, Map<Cell | undefined, Cell[]>>();
  const started = new Set<string>();

  return {
    collect({ store, corrections }: Page): void {
      for (const { table, rows } of corrections) {
        const latest = byTable.get(`${store} ${table}`) ?? new Map();
        for (const row of rows) latest.set(row[0], row);
        byTable.set(`${store} ${table}`, latest);
      }
    },

    /** Once all are collected. A table's corrections go with its first page, and so before whatever refers to them. */
    apply({ store, tables }: Page): Rows[] {
      return tables.map((part) => {
        const key = `${store} ${part.table}`;
        const latest = byTable.get(key);
        if (!latest) return part;
        const rewritten = started.has(key) ? [] : [...latest.values()].filter((row) => row.length > 1);
        started.add(key);
        return { ...part, rows: [...rewritten, ...part.rows.filter(([rowid]) => !latest.has(rowid))] };
      });
    },
  };
}
