/**
 * Prints a run's entries in order, each once. They arrive twice: at once over the socket, which may drop some, and about
 * ten seconds later from storage. Only storage can say that an entry is missing for good.
 */
import type { LogEntry } from "../../protocol/logs.ts";
import type { Target } from "../target.ts";
import { showEntry, showGap } from "./lines.ts";

const MAX_HELD_ENTRIES = 2000;

export type Transcript = ReturnType<typeof openTranscript>;

export function openTranscript({ api, slug }: Target, id: string, full: boolean) {
  const held = new Map<number, LogEntry>();
  let nextSeq = 0;

  function print(entry: LogEntry | undefined): void {
    for (let next = entry; next && next.seq >= nextSeq; next = held.get(nextSeq)) {
      if (next.seq > nextSeq) showGap(id, next.seq - nextSeq);
      showEntry(id, next, full);
      nextSeq = next.seq + 1;
    }
  }

  function dropPrinted(): void {
    for (const seq of held.keys()) if (seq < nextSeq) held.delete(seq);
  }

  return {
    id,
    /** Whether live entries wait for earlier ones from storage. */
    isBehind: () => held.size > 0,
    hear(entries: LogEntry[]): void {
      for (const entry of entries)
        if (held.size < MAX_HELD_ENTRIES || entry.seq === nextSeq) held.set(entry.seq, entry);
      print(held.get(nextSeq));
      dropPrinted();
    },
    async readStored(): Promise<void> {
      for (let more = true; more; ) {
        const { items, nextCursor } = await api.getRunLog({ slug, id, cursor: String(nextSeq - 1) });
        for (const entry of items) print(entry);
        dropPrinted();
        more = nextCursor !== null;
      }
    },
  };
}
