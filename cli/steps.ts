/** The steps of long work, drawn by clack beside the other words for a person. */
import * as clack from "@clack/prompts";
import { wordStream } from "./output.ts";
import { oneLine, printable } from "./terminal.ts";

type Draw = (message: string, options: clack.CommonOptions) => void;
const drawn = (draw: Draw) => (message: string) => draw(printable(message), { output: wordStream() });

export const intro = drawn(clack.intro);
export const outro = drawn(clack.outro);
export const note = (message: string, title: string) => clack.note(printable(message), title, { output: wordStream() });
export const log = {
  info: drawn(clack.log.info),
  step: drawn(clack.log.step),
  success: drawn(clack.log.success),
  warn: drawn(clack.log.warn),
};

/** Shows a spinner on stderr for as long as the work takes, if that is a terminal. */
export async function withProgress<Result>(
  doing: string,
  work: (update: (doing: string) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work(() => {});
  const spinner = clack.spinner({ output: process.stderr, withGuide: false });
  // The spinner takes Ctrl-C as a key, and then exits with 0.
  const interrupted = () => {
    process.exitCode ||= 130;
  };
  process.once("exit", interrupted);
  spinner.start(oneLine(doing));
  try {
    return await work((next) => spinner.message(oneLine(next)));
  } finally {
    process.off("exit", interrupted);
    spinner.clear();
  }
}
