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

/** Quick work should not flicker. */
const SPINNER_DELAY_MS = 300;

/** Shows a spinner on stderr for as long as the work takes, if that is a terminal. */
export async function withProgress<Result>(
  doing: string,
  work: (update: (doing: string) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work(() => {});
  let message = oneLine(doing);
  let spinner: clack.SpinnerResult | undefined;
  // The spinner takes Ctrl-C as a key and exits with 0, and would swallow a signal.
  const interrupted = () => {
    process.exitCode ||= 130;
  };
  const starting = setTimeout(() => {
    process.once("exit", interrupted);
    spinner = clack.spinner({ output: process.stderr, withGuide: false, onCancel: () => process.exit(130) });
    spinner.start(message);
  }, SPINNER_DELAY_MS);
  try {
    return await work((next) => {
      message = oneLine(next);
      spinner?.message(message);
    });
  } finally {
    clearTimeout(starting);
    process.off("exit", interrupted);
    spinner?.clear();
  }
}
