import { useRef, useState } from "react";
import type { Ticket } from "../../protocol/tickets.ts";

/** Only a ticket that is on the board counts as selected, so an edit never reaches one that a filter hides. */
export function useSelection(columns: Ticket[][]) {
  const [ids, setIds] = useState<ReadonlySet<number>>(new Set());
  const anchorId = useRef<number>(undefined);
  const add = (more: Ticket[]) => setIds((before) => new Set([...before, ...more.map(({ id }) => id)]));
  const columnOf = (id: number) => columns.find((column) => column.some((ticket) => ticket.id === id)) ?? [];

  return {
    ids,
    tickets: columns.flat().filter(({ id }) => ids.has(id)),
    clear: () => setIds(new Set()),
    addColumnOf: (id: number) => add(columnOf(id)),

    toggle(id: number) {
      anchorId.current = id;
      setIds((before) => new Set(before.has(id) ? [...before].filter((other) => other !== id) : [...before, id]));
    },

    /** Adds all from the last one chosen to this one, if they share a column. */
    extend(id: number, fromId = anchorId.current) {
      const column = columnOf(id);
      const ends = [fromId, id].map((end) => column.findIndex((ticket) => ticket.id === end)).filter((at) => at >= 0);
      anchorId.current = id;
      add(column.slice(Math.min(...ends), Math.max(...ends) + 1));
    },
  };
}

export type Selection = ReturnType<typeof useSelection>;
