/**
 * Everything that a command prints. With `--json`, stdout holds JSON and nothing else, a failure included, and the
 * words for a person go to stderr.
 */
import { styleText } from "node:util";
import { type Problem, Refusal } from "../protocol/refusal.ts";
import { hasCode } from "./failure.ts";
import { asJson, printable } from "./terminal.ts";

let isJson = false;
let hasReader = true;

export function chooseJson(isChosen: boolean): void {
  isJson = isChosen;
}

export const wantsJson = () => isJson;

/** Where words for a person go. */
export const wordStream = () => (isJson ? process.stderr : process.stdout);

/** A remark on the way to a result. */
export const say = (...lines: string[]) => void wordStream().write(`${printable(lines.join("\n"))}\n`);

/** A command's one result. `words` may be coloured, so the caller makes other people's text in it printable. */
export function show(data: unknown, words?: string): void {
  if (isJson) console.log(asJson(data));
  else if (words !== undefined) console.log(words);
}

/** One of many results that come over time, as a line of JSON each. */
export function showNext(data: unknown, words?: string): void {
  if (isJson) console.log(asJson(data, 0));
  else if (words !== undefined) console.log(words);
}

export function showFailure(detail: string, cause?: unknown): void {
  const problem = cause instanceof Refusal ? cause.problem : { type: "urn:signalbox:problem:command-failed", detail };
  showProblem(problem);
  console.error(`${styleText("red", "error:", { stream: process.stderr })} ${printable(detail)}`);
}

/** For a result that falls short of what was asked. */
export function warnIncomplete(message: string): void {
  console.error(`${styleText("yellow", "warning:", { stream: process.stderr })} ${printable(message)}`);
  process.exitCode = 1;
}

export const showProblem = (error: Pick<Problem, "type" | "detail">) => showNext({ error });

export const isReaderGone = () => !hasReader;

/** A reader that has had enough, such as `head`, is no failure. A full disk is. */
export function surviveClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (stream === process.stdout) hasReader = false;
      if (!hasCode(error, "EPIPE")) process.exitCode = 1;
    });
  }
}
