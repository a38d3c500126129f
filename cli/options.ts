import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import * as z from "zod";
import { slug } from "../protocol/fields.ts";

export const parseWith =
  <Value>(schema: z.ZodType<Value>) =>
  (typed: string) => {
    const { data, error } = schema.safeParse(typed);
    if (error) throw new InvalidArgumentError(`${error.issues[0]?.message}.`);
    return data;
  };
export const wholeNumber = (min: number, max: number) => {
  const error = `Use a whole number from ${min} to ${max}`;
  return parseWith(
    z.string().regex(/^\d+$/, error).transform(Number).pipe(z.int(error).min(min, error).max(max, error)),
  );
};
/** The number of a ticket or an alert. */
export const numberOf = (typed: string) => wholeNumber(1, Number.MAX_SAFE_INTEGER)(typed.replace(/^#/, ""));
export const collect = (value: string, earlier: string[] = []) => [...earlier, value];
export const examples = (...lines: string[]) => `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;

/** One of some words, in any letter case. */
export const choiceOption = (flags: string, text: string, choices: readonly string[]) =>
  new Option(flags, text).choices(choices).argParser(
    parseWith(
      z
        .string()
        .toLowerCase()
        .pipe(z.enum(choices, `Use one of ${choices.join(", ")}`)),
    ),
  );
export const limitOption = () =>
  new Option("--limit <number>", "at most this many (default: all)").argParser(wholeNumber(1, 1_000_000));
export const repoOption = () => new Option("--repo <dir>", "the repository").default(".", "this folder");
export const boardOption = (text: string) => new Option("--board <slug>", text).argParser(parseWith(slug));
export const dataOption = (text: string) => new Option("--data <dir>", `${text} (default: ~/.signalbox/data)`);
/** The flags that say which Signalbox to ask, for `findCredentials`. */
export const connected = (command: Command) => command.addOption(dataOption("the data folder of the running serve"));
/** And which of its boards, for `findTarget`. */
export const onBoard = (command: Command) =>
  connected(command.addOption(boardOption("the board (default: this repository's)")));
// Agents run in their worktrees, where a relative path would mean something else.
export const claudeOption = () =>
  new Option("--claude <path>", "the Claude Code CLI")
    .default("claude", "`claude` on PATH")
    .argParser((path) => (path.includes("/") ? resolve(path) : path));
