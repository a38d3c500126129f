/** A transcript as a person reads it, not as it is stored: to be searched, and to be saved. */
import type { LogEntry } from "../../protocol/logs.ts";
import type { Step } from "./steps.ts";
import { describeCall, signedLines } from "./tool-calls.ts";

/** Reading a call's JSON is the dear part of a search, and a live run is searched again with every entry. */
const callTexts = new WeakMap<LogEntry, string>();

function textOf(entry: LogEntry): string {
  if (entry.kind !== "tool-call") return entry.text;
  if (!callTexts.has(entry)) {
    const { tool, subject, input = "", edit } = describeCall(entry);
    const body = edit ? signedLines("-", edit.before) + signedLines("+", edit.after) : input;
    callTexts.set(entry, `${tool} ${subject}\n${body === subject ? "" : body}`);
  }
  return callTexts.get(entry) ?? "";
}

/** Matches the words as they were typed, in any letter case. */
export const patternFor = (words: string) => new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");

/** The indexes of the steps that hold the words, folded away or not. */
export function findSteps(steps: Step[], words: string): number[] {
  if (words === "") return [];
  const pattern = patternFor(words);
  const holds = (entry?: LogEntry) => entry !== undefined && textOf(entry).search(pattern) >= 0;
  return steps.flatMap(({ entry, result }, index) => (holds(entry) || holds(result) ? index : []));
}

export function asPlainText(entries: LogEntry[]): string {
  const paragraphs = entries.map((entry, index) => {
    const missing = entry.seq - (entries[index - 1]?.seq ?? -1) - 1;
    const head = `[${entry.at}] ${entry.kind}${entry.failed ? " (failed)" : ""}`;
    return `${missing > 0 ? `[${missing} missing]\n\n` : ""}${head}\n${textOf(entry).trimEnd()}\n`;
  });
  return paragraphs.join("\n");
}
