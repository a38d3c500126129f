import { styleText } from "node:util";
import type { Halt } from "../protocol/policy.ts";
import type { Traffic } from "../protocol/traffic.ts";
import { roughDuration } from "../protocol/words.ts";
import { alignRows, type Cell, type Colour } from "./table.ts";
import { oneLine, quoted } from "./terminal.ts";

const colours: Record<string, Colour> = {
  ...{ up: "green", approved: "green", accepted: "green", succeeded: "green", resolved: "green", running: "cyan" },
  ...{ late: "yellow", unknown: "yellow", pending: "yellow", proposed: "yellow", warning: "yellow", high: "yellow" },
  ...{ down: "red", firing: "red", failed: "red", rejected: "red", critical: "red", halted: "red" },
  published: "green",
};

export const coloured = (word: string): Cell => ({ text: word, colour: colours[word] });

export function relative(time: string): string {
  const ms = Date.now() - Date.parse(time);
  return ms < -1000 ? `in ${roughDuration(-ms)}` : `${roughDuration(Math.max(0, ms))} ago`;
}

export const happened = (entry: Traffic["lastError"]) => (entry ? `${relative(entry.at)}: ${entry.what}` : "None yet");

export const heading = (text: string) => styleText("bold", oneLine(text));

/** A name and a value to a line. One with no value is left out. */
export function facts(values: Record<string, Cell | false>): string {
  const rows = Object.entries(values).flatMap(([name, value]): Cell[][] =>
    value ? [[{ text: name, colour: "dim" }, value]] : [],
  );
  return alignRows(rows).join("\n");
}

export const section = (title: string, text: string) => text && `${heading(title)}\n${quoted(text)}`;
export const paragraphs = (...parts: (string | false)[]) => parts.filter(Boolean).join("\n\n");

export const describeHalt = ({ source, reason, by, since, until }: Halt) =>
  oneLine(
    `${source === "workspace" ? "The workspace was halted" : "Halted"} by ${by.name} ${relative(since)}${until ? `, ending ${relative(until)}` : ""}: ${reason}`,
  );
