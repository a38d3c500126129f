import { useState } from "react";
import type { InboxItem } from "../../protocol/inbox.ts";

export interface InboxRow {
  key: string;
  item: InboxItem;
  /** It has left the inbox, and only keeps its place. */
  isGone: boolean;
}

const keyOf = (item: InboxItem) => `${item.kind} ${item.path} ${item.kind === "mention" ? item.commentId : ""}`;

/** The items, with each row that was answered here back where it was, so that no other slides under a second tap. */
export function useInboxRows(items: InboxItem[]) {
  const [held, setHeld] = useState<{ item: InboxItem; index: number }[]>([]);
  const rows = items.map((item): InboxRow => ({ key: keyOf(item), item, isGone: false }));
  for (const { item, index } of held.toSorted((one, other) => one.index - other.index)) {
    const key = keyOf(item);
    if (!rows.some((row) => row.key === key)) rows.splice(index, 0, { key, item, isGone: true });
  }
  return {
    rows,
    hold: (row: InboxRow) =>
      setHeld([...held.filter(({ item }) => keyOf(item) !== row.key), { item: row.item, index: rows.indexOf(row) }]),
    release: () => setHeld([]),
  };
}
export type InboxRows = ReturnType<typeof useInboxRows>;
