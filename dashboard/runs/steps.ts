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

/** Past this a command's output goes on in another step, so that no step is too large to show. */
const OUTPUT_STEP_CHARS = 8000;

const hasRoomForOutput = ({ entry }: Step) => entry.kind === "output" && entry.text.length < OUTPUT_STEP_CHARS;

/** Folds each tool's result into its call, and a command's output into few steps. */
export function toSteps(entries: LogEntry[]): Step[] {
  const steps: Step[] = [];
  const unanswered = new Map<string | undefined, Step>();
  let nextSeq = 0;
  for (const [index, entry] of entries.entries()) {
    const missing = entry.seq - nextSeq;
    nextSeq = entry.seq + 1;
    const last = steps.at(-1);
    // An entry after a gap stays a step of its own, so that the gap is shown where it is.
    const call = missing === 0 && entry.kind === "tool-result" && unanswered.get(entry.toolUseId);
    if (call) {
      call.result = entry;
      unanswered.delete(entry.toolUseId);
    } else if (missing === 0 && entry.kind === "output" && last && hasRoomForOutput(last)) {
      const lineEnd = entries[index - 1]?.text.endsWith("\n") ? "" : "\n";
      last.entry = { ...last.entry, text: last.entry.text + lineEnd + entry.text };
    } else {
      const step = { entry, missing };
      steps.push(step);
      if (entry.kind === "tool-call" && entry.toolUseId) unanswered.set(entry.toolUseId, step);
    }
  }
  return steps;
}
