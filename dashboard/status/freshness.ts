import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { SECOND } from "../../protocol/time.ts";
import { explain } from "../api/errors.ts";
import { useNowMs } from "../ui/Time.tsx";
import { STATUS_POLL_MS } from "./pace.ts";
import { PATIENCE_MS, statusQuery } from "./query.ts";

const FRESH_MS = STATUS_POLL_MS + PATIENCE_MS;

/** The status, read while the page is visible, and the reason to doubt it if there is one. */
export function useStatus() {
  const query = useQuery({ ...statusQuery, refetchInterval: STATUS_POLL_MS });
  const { refetch, error, dataUpdatedAt } = query;

  // Asking settles it either way: a control plane on loopback answers even when the browser has no network.
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["online", "offline"]) addEventListener(type, () => void refetch(), listening);
    return () => listening.abort();
  }, [refetch]);

  // By the browser's clock alone, which need not agree with the server's.
  const ageMs = useNowMs(5 * SECOND) - dataUpdatedAt;
  return { query, doubt: whyDoubt(error, ageMs) };
}

function whyDoubt(error: Error | null, ageMs: number): string | null {
  if (error && !navigator.onLine) return "This device is offline.";
  if (error?.name === "TimeoutError") return "Signalbox did not answer in time.";
  if (error) return explain(error);
  return ageMs > FRESH_MS ? "The last answer is too old to trust." : null;
}
