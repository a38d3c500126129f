import { focusManager, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useLocation } from "wouter";
import { MINUTE, SECOND } from "../../protocol/time.ts";
import { queryClient } from "../api/queries.ts";
import { statusQuery } from "../status/query.ts";

/** A change only marks the status as stale, so that no edit waits for every board, and a burst of them costs one read. */
function readIfStale(): void {
  if (focusManager.isFocused()) void queryClient.prefetchQuery({ ...statusQuery, staleTime: 2 * MINUTE });
}

export function InboxCount() {
  const { data, isError } = useQuery({ ...statusQuery, enabled: false });
  const [path] = useLocation();
  // On each move as well, since leaving a ticket is when its change should show.
  useEffect(() => {
    readIfStale();
    const timer = setInterval(readIfStale, 30 * SECOND);
    return () => clearInterval(timer);
  }, [path]);

  const total = isError ? 0 : (data?.inbox.total ?? 0);
  const isPartial = isError || Boolean(data?.inbox.unreachable.length);
  if (total === 0 && !isPartial) return null;
  return (
    <span className="inbox-count">
      {total === 0 ? "?" : `${total}${isPartial ? "+" : ""}`}
      <span className="unseen"> in the inbox</span>
    </span>
  );
}
