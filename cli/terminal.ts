import { stripVTControlCharacters } from "node:util";
import { stopSignals } from "./launcher.js";

/** One Ctrl-C arrives several times: from the terminal, from npm and from the launcher. */
const SAME_KEYSTROKE_MS = 1500;

/** Resolves at the first request to stop, so that the command can end in good order. A later one ends it at once. */
export function untilAskedToStop(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  let firstAt: number | undefined;
  for (const signal of stopSignals) {
    process.on(signal, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > SAME_KEYSTROKE_MS) process.exit(130);
      resolve();
    });
  }
  return promise;
}

/** Text from tickets, agents and commands must not move the cursor or retitle the window. */
export const printable = (text: string) => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");

/** Nor may it pass for a line of ours, or turn the rest of the line round. */
export const oneLine = (text: string) =>
  printable(text.replaceAll("\r", "\n"))
    .replace(/\p{Bidi_Control}/gu, "")
    .replace(/\s+/g, " ")
    .trim();

/** Many lines of it are set in from the margin, for the same reason. */
export const quoted = (text: string, spaces = 2) =>
  printable(text)
    .replace(/\p{Bidi_Control}/gu, "")
    .trimEnd()
    .replace(/^(?=.)/gm, " ".repeat(spaces));

/** For text that a person vouches for: taking an escape out would take the words inside it, which an agent still reads. */
export const unhidden = (text: string) => text.replace(/[^\P{Cc}\n\r\t]/gu, "\ufffd");

/** `JSON.stringify` lets through the control characters above ASCII, which some terminals obey. */
export const asJson = (value: unknown, spaces = 2) =>
  JSON.stringify(value, null, spaces).replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);

export const indent = (text: string, spaces: number) => text.replaceAll("\n", `\n${" ".repeat(spaces)}`);
