/** A transcript arrives twice: at once over the socket, which may drop some, and up to 20 s later from storage. */
import { skipToken, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { LogEntry } from "../../protocol/logs.ts";
import type { Run } from "../../protocol/runs.ts";
import { RENEW_WITH_DOORBELL_MS } from "../../protocol/socket.ts";
import { api, queryClient } from "../api/queries.ts";
import { mergeEntries } from "./steps.ts";

const GATHER_MS = 200;
const MAX_HEARD_ENTRIES = 2000;
const PAGE_ENTRIES = 5000;
const MAX_PAGES = 100;
const nothing: LogEntry[] = [];

const gathered = new Map<string, LogEntry[]>();

/** A busy command sends twenty messages a second, and each showing of a long transcript costs a frame or two. */
export function hearLog(runId: string, entries: LogEntry[]): void {
  if (!gathered.has(runId)) setTimeout(() => showGathered(runId), GATHER_MS);
  gathered.set(runId, mergeEntries(gathered.get(runId) ?? [], entries).slice(-MAX_HEARD_ENTRIES));
}

function showGathered(runId: string): void {
  const entries = gathered.get(runId) ?? [];
  gathered.delete(runId);
  queryClient.setQueryData<LogEntry[]>(["heardLog", runId], (heard = []) =>
    mergeEntries(heard, entries).slice(-MAX_HEARD_ENTRIES),
  );
}

export function useHeardLog(runId: string): LogEntry[] {
  return useQuery<LogEntry[]>({ queryKey: ["heardLog", runId], queryFn: skipToken }).data ?? nothing;
}

async function readOn(slug: string, id: string, known: LogEntry[]): Promise<LogEntry[]> {
  let entries = known;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await api.getRunLog({ slug, id, cursor: entries.at(-1)?.seq.toString(), limit: PAGE_ENTRIES });
    if (page.items.length > 0) entries = entries.concat(page.items);
    if (page.nextCursor === null) break;
  }
  return entries;
}

export function useRunLog(slug: string, { id, state }: Run) {
  const queryKey = ["getRunLog", { slug, id }];
  const stored = useQuery({
    queryKey,
    queryFn: () => readOn(slug, id, queryClient.getQueryData<LogEntry[]>(queryKey) ?? []),
    structuralSharing: false,
    refetchInterval: state === "running" && RENEW_WITH_DOORBELL_MS,
  });
  const heard = useHeardLog(id);
  const known = stored.data ?? nothing;
  const storedSeq = known.at(-1)?.seq ?? -1;
  const entries = useMemo(() => known.concat(heard.filter(({ seq }) => seq > storedSeq)), [known, heard, storedSeq]);
  return { stored, entries, storedSeq };
}
