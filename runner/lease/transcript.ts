import { limits } from "../../protocol/limits.ts";
import type { LogEntry, LogKind } from "../../protocol/logs.ts";
import type { Secrets } from "../secrets.ts";
import { fit } from "../text.ts";

const LIVE_BATCH_MS = 50;
const LIVE_BATCH_ENTRIES = 50;
const LIVE_BATCH_BYTES = 200_000;

export type Line = Omit<LogEntry, "seq" | "at" | "kind"> & { kind: LogKind };

export interface Transcript {
  add(line: Line): void;
  /** What the board has not stored yet. It always fits one request. */
  unsent(): LogEntry[];
  markStored(entries: LogEntry[]): void;
}

interface Listeners {
  onLive(entries: LogEntry[]): void;
  /** Half of what can be held is used up. */
  onFilling(): void;
}

/** A run's log on its way to the board. It holds one request's worth, and past that forgets the oldest entries. */
export function createTranscript(secrets: Secrets, { onLive, onFilling }: Listeners): Transcript {
  const held: { entry: LogEntry; bytes: number }[] = [];
  let heldBytes = 0;
  let live: LogEntry[] = [];
  let liveBytes = 0;
  let seq = 0;

  function dropOldest() {
    heldBytes -= held.shift()?.bytes ?? 0;
  }

  function showLive(entry: LogEntry, bytes: number) {
    if (live.length === 0) {
      setTimeout(() => {
        onLive(live);
        live = [];
        liveBytes = 0;
      }, LIVE_BATCH_MS);
    }
    liveBytes += bytes;
    if (live.length < LIVE_BATCH_ENTRIES && liveBytes < LIVE_BATCH_BYTES) live.push(entry);
  }

  return {
    add({ kind, text, tool, toolUseId, failed }) {
      const entry: LogEntry = {
        seq: seq++,
        at: new Date().toISOString(),
        kind,
        text: fit(secrets.mask(text), limits.logEntryChars),
        tool: tool && fit(tool, 200),
        toolUseId: toolUseId && fit(toolUseId, 200),
        failed,
      };
      const bytes = Buffer.byteLength(JSON.stringify(entry)) + 1;
      held.push({ entry, bytes });
      heldBytes += bytes;
      while (heldBytes >= limits.logBatchBytes) dropOldest();
      showLive(entry, bytes);
      if (heldBytes > limits.logBatchBytes / 2) onFilling();
    },
    unsent: () => held.map(({ entry }) => entry),
    markStored(entries) {
      const last = entries.at(-1)?.seq ?? -1;
      while (held[0] && held[0].entry.seq <= last) dropOldest();
    },
  };
}
