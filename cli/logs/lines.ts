/** What `logs` prints. Each piece is one line of JSON, or some lines for a person. */
import { styleText } from "node:util";
import { parse } from "jsonc-parser";
import type { LogEntry } from "../../protocol/logs.ts";
import type { Run } from "../../protocol/runs.ts";
import { dollars, plural, shorten } from "../../protocol/words.ts";
import { showNext } from "../output.ts";
import type { Colour } from "../table.ts";
import { oneLine, quoted } from "../terminal.ts";

const LABEL_COLUMNS = 9;
const MARGIN = "00:00:00 ".length + LABEL_COLUMNS;
const FOLDED_LINES = 4;
const FOLDED_COLUMNS = 200;

const looks: Record<string, { label: string; colour?: Colour; folds?: true }> = {
  prompt: { label: "prompt", colour: "dim", folds: true },
  text: { label: "says" },
  thinking: { label: "thinks", colour: "dim", folds: true },
  "tool-call": { label: "uses", colour: "cyan", folds: true },
  "tool-result": { label: "gets", colour: "dim", folds: true },
  steering: { label: "is told", colour: "magenta" },
  output: { label: "output", colour: "dim" },
  notice: { label: "notice", colour: "yellow" },
  error: { label: "error", colour: "red" },
};

function fold(text: string): string {
  const lines = text.trimEnd().split("\n");
  const rest = lines.length - FOLDED_LINES;
  const shown = lines.slice(0, FOLDED_LINES).map((line) => shorten(line, FOLDED_COLUMNS));
  return [...shown, ...(rest > 0 ? [`… and ${plural(rest, "more line")}`] : [])].join("\n");
}

/** A tool's first text is as a rule what it acts on: the command, the path or the pattern. */
const subjectOf = (input: string) =>
  Object.values(parse(input) ?? {}).find((value) => typeof value === "string") ?? input;

function describeEntry({ at, kind, text, tool, failed }: LogEntry, full: boolean): string {
  const { label, colour, folds } = looks[kind] ?? { label: oneLine(kind) };
  const whole = kind === "tool-call" ? `${tool} ${full ? text : subjectOf(text)}` : text;
  const body = quoted(folds && !full ? fold(whole) : whole, MARGIN).trimStart();
  const line = `${(failed ? "fails" : label).padEnd(LABEL_COLUMNS - 1)} ${body}`;
  return `${styleText("dim", new Date(at).toTimeString().slice(0, 8))} ${styleText(failed ? "red" : (colour ?? "none"), line)}`;
}

export const showEntry = (runId: string, entry: LogEntry, full: boolean) =>
  showNext({ type: "entry", runId, ...entry }, describeEntry(entry, full));

export const showGap = (runId: string, entries: number) =>
  showNext({ type: "gap", runId, entries }, styleText("yellow", `Entries that were not kept: ${entries}`));

export function showStart(run: Run): void {
  const words = `Run ${run.id}${run.agent ? ` of ${run.agent}` : ""} on ${run.runner}, attempt ${run.attempt}`;
  showNext({ type: "run-started", run }, styleText("bold", oneLine(words)));
}

export function showEnd(run: Run): void {
  const { id, state, reason, costUsd, summary, advice } = run;
  const words = `Run ${id} ended: ${[state, reason, costUsd !== null && dollars(costUsd)].filter(Boolean).join(", ")}`;
  const more = [summary, advice].flatMap((text) => (text ? quoted(text) : []));
  showNext(
    { type: "run-ended", run },
    [styleText(["bold", state === "succeeded" ? "green" : "red"], oneLine(words)), ...more].join("\n"),
  );
}

export const showWait = (message: string) => showNext({ type: "waiting", message }, styleText("dim", oneLine(message)));
