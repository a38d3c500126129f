/**
 * Drizzle spells out a table's columns anew for each query, which was half of a step's time. This remembers each list
 * as Drizzle first spelt it, so the SQL is the same.
 */
import { Column, type SQL, sql } from "drizzle-orm";
import { SQLiteSyncDialect } from "drizzle-orm/sqlite-core";

type Selected = { field: unknown }[];
type Spell = (this: SQLiteSyncDialect, selected: Selected, options?: { isSingleTable?: boolean }) => SQL;

const dialect = SQLiteSyncDialect.prototype as unknown as { buildSelection: Spell };
const spell = dialect.buildSelection;
const byFirstColumn = new Map<unknown, { selected: Selected; list: SQL }[]>();

dialect.buildSelection = function (selected, options) {
  if (!options?.isSingleTable || !selected.every(({ field }) => field instanceof Column))
    return spell.call(this, selected, options);

  const known = byFirstColumn.get(selected[0].field) ?? [];
  const isSame = (other: Selected) =>
    other.length === selected.length && other.every(({ field }, at) => field === selected[at].field);
  const found = known.find((each) => isSame(each.selected));
  if (found) return found.list;

  const list = sql.raw(this.sqlToQuery(spell.call(this, selected, options)).sql);
  byFirstColumn.set(selected[0].field, [...known, { selected, list }]);
  return list;
};
