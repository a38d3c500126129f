import type { Page } from "./fields.ts";
import { limits } from "./limits.ts";
import { refuseField } from "./refusal.ts";

export interface Paging {
  limit: number;
  cursor?: string | undefined;
}

/** Makes a page from rows that were fetched with `limit + 1`, the extra one showing that there are more. */
export function toPage<Row, Item>(
  rows: Row[],
  { limit }: Paging,
  cursorOf: (row: Row) => string | number,
  show: (row: Row) => Item,
): Page<Item> {
  const shown = rows.slice(0, limit);
  const last = shown.at(-1);
  return { items: shown.map(show), nextCursor: rows.length > limit && last ? String(cursorOf(last)) : null };
}

export type ShortPaging = { [Field in keyof Paging]?: Paging[Field] | undefined };

/** Of a list that a limit of its own keeps short. It is read whole, so its cursor is a count of the items before. */
export function shortPage<Item>(all: Item[], { limit = all.length, cursor = "0" }: ShortPaging = {}): Page<Item> {
  if (!/^\d+$/.test(cursor)) throw badCursor();
  const end = Number(cursor) + limit;
  return { items: all.slice(Number(cursor), end), nextCursor: end < all.length ? String(end) : null };
}

export async function readEveryPage<Item>(list: (paging: Paging) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await list({ limit: limits.pageItems, cursor });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items;
}

export const badCursor = () => refuseField("cursor", "Use the nextCursor of the page before");

export function numberInCursor(cursor: string): number {
  const value = Number(cursor);
  if (cursor.trim() === "" || !Number.isFinite(value)) throw badCursor();
  return value;
}
