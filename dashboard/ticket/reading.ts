import { focusManager, useMutation } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import type { Ticket } from "../../protocol/tickets.ts";
import { api, refresh } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { staleReads } from "../board/stale.ts";

/** Marks what is on screen as read, but not in a hidden tab. If that fails, the ticket just stays unread. */
export function useReading({ id, unread }: Ticket, shownSeq: number | undefined): void {
  const { slug } = useBoard();
  const isSeen = useSyncExternalStore(focusManager.subscribe, () => focusManager.isFocused());
  const { mutate } = useMutation({
    mutationFn: (seq: number) => api.markRead({ slug, id, seq }),
    onSuccess: () => refresh(slug, staleReads(["read.marked"])),
  });
  useEffect(() => {
    if (unread && isSeen && shownSeq !== undefined) mutate(shownSeq);
  }, [unread, isSeen, shownSeq, mutate]);
}
