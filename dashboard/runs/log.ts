/** A transcript arrives twice: at once over the socket, which may drop some, and about 10 s later from storage. */
import { skipToken, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { LogEntry } from "../../protocol/logs.ts";
import type { Run } from "../../protocol/runs.ts";
import { api, queryClient } from "../api/queries.ts";
import { mergeEntries } from "./steps.ts";

const STORED_EVERY_MS = 10_000;
const MAX_HEARD_ENTRIES = 2000;
const PAGE_ENTRIES = 5000;
const MAX_PAGES = 100;
const nothing: LogEntry[] = [];

export function hearLog(runId: string, entries: LogEntry[]): void {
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
    refetchInterval: state === "running" && STORED_EVERY_MS,
  });
  const heard = useHeardLog(id);
  const known = stored.data ?? nothing;
  const storedSeq = known.at(-1)?.seq ?? -1;
  const entries = useMemo(() => known.concat(heard.filter(({ seq }) => seq > storedSeq)), [known, heard, storedSeq]);
  return { stored, entries, storedSeq };
}
