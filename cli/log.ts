import { styleText } from "node:util";
import { showNext } from "./output.ts";
import { indent, printable } from "./terminal.ts";

export type Log = ReturnType<typeof createLog>;

/** A line for each message: the local time and colour on a terminal, the full time in a file. */
export function createLog(source?: string) {
  const write = (level: string, label: string) => (message: string) => {
    const now = new Date();
    const time = process.stdout.isTTY ? now.toTimeString().slice(0, 8) : now.toISOString();
    const heading = styleText("dim", source ? `${time} ${source}` : time);
    showNext({ at: now, level, source, message }, `${heading} ${label}${indent(printable(message), 4)}`);
  };
  return {
    info: write("info", ""),
    warn: write("warning", styleText("yellow", "warning: ")),
    error: write("error", styleText("red", "error: ")),
  };
}
