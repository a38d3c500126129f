import type { LogEntry } from "../../protocol/logs.ts";

/** One row of a transcript. */
export interface Step {
  entry: LogEntry;
  /** For a tool call that has been answered. */
  result?: LogEntry;
  /** How many entries just before this one are missing. */
  missing: number;
}

/** In order, with each entry once. */
export function mergeEntries(some: LogEntry[], more: LogEntry[]): LogEntry[] {
  const bySeq = new Map([...more, ...some].map((entry) => [entry.seq, entry]));
  return [...bySeq.values()].sort((a, b) => a.seq - b.seq);
}

/** Folds each tool's result into its call, and runs of setup output into one step. */
export function toSteps(entries: LogEntry[]): Step[] {
  const steps: Step[] = [];
  const calls = new Map<string | undefined, Step>();
  let nextSeq = 0;
  for (const entry of entries) {
    const missing = entry.seq - nextSeq;
    nextSeq = entry.seq + 1;
    const last = steps.at(-1);
    // An entry after a gap stays a step of its own, so that the gap is shown where it is.
    const call = missing === 0 && entry.kind === "tool-result" && calls.get(entry.toolUseId);
    if (call) {
      call.result = entry;
    } else if (missing === 0 && entry.kind === "output" && last?.entry.kind === "output") {
      last.entry = { ...last.entry, text: `${last.entry.text.replace(/\n$/, "")}\n${entry.text}` };
    } else {
      const step = { entry, missing };
      steps.push(step);
      if (entry.kind === "tool-call" && entry.toolUseId) calls.set(entry.toolUseId, step);
    }
  }
  return steps;
}
