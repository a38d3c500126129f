import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useCallback, useRef } from "react";
import type { Ticket, TicketFilter } from "../../protocol/tickets.ts";
import { api, queryClient } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useEditings } from "../ticket/save.ts";
import { absorb, columnWithEdits, type Held } from "./columns.ts";

const none: Ticket[] = [];

/** Reading again asks only for what has changed, so an event, an edit and a reconnection each cost one small request. */
export function useColumns(filter: TicketFilter) {
  const { slug, columns } = useBoard();
  const wantingMore = useRef(new Set<string>());
  const queryKey = ["getKanban", { slug, ...filter }];

  async function readOn(): Promise<Held> {
    let held = queryClient.getQueryData<Held>(queryKey);
    do {
      const [status = ""] = wantingMore.current;
      const cursor = held?.columns.get(status)?.nextCursor ?? undefined;
      held = absorb(held, await api.getKanban({ slug, ...filter, after: held?.seq, cursor }));
      wantingMore.current.delete(status);
    } while (wantingMore.current.size > 0);
    return held;
  }

  const query = useQuery({ queryKey, queryFn: readOn, structuralSharing: false, placeholderData: keepPreviousData });
  const { refetch } = query;
  const readMore = useCallback(
    (status: string) => {
      wantingMore.current.add(status);
      void refetch({ cancelRefetch: false });
    },
    [refetch],
  );

  const editings = useEditings();
  const shown = columns.map((column) => {
    const held = query.data?.columns.get(column.name);
    const tickets = columnWithEdits(column.name, held?.tickets ?? none, editings);
    return { column, tickets, isRead: held !== undefined, hasMore: Boolean(held?.nextCursor) };
  });
  return { query, columns: shown, readMore };
}

export type ShownColumn = ReturnType<typeof useColumns>["columns"][number];
