/**
 * Judges a shell command by its text. That stops a mistake and explains it, but a script in a file can do anything
 * unseen: what confines an agent is the sandbox, and what undoes harm is a snapshot.
 */
import { whyGhRefused } from "./gh.ts";
import { aliasRefusal, hidesSubcommand, startedByGit, whyGitRefused } from "./git.ts";
import { readOptions } from "./options.ts";
import { quoted } from "./settings.ts";
import { type Call, callsIn, UNKNOWN } from "./shell.ts";

const MAX_DEPTH = 12;

const shells = /^(sh|bash|dash|zsh|ksh|ash|fish|su)$/;
const wrappers =
  /^(env|sudo|doas|command|builtin|exec|nohup|setsid|nice|ionice|stdbuf|time|timeout|watch|chronic|caffeinate|busybox|parallel|npx|trap)$/;
/** A wrapper and the word before its command, where that command may be shell text. */
const takesScript = /^((git|watch|parallel|trap) |env (-S|--split-string)$|(flock|npx) -c$)/;
const aliasVariable = /^GIT_CONFIG_(KEY_\d+|PARAMETERS)=.*alias\./is;

/** Why the command may not run, in words for the agent; null when it may. */
export function whyRefused(command: string): string | null {
  try {
    return judgeScript(command, 0);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return `The command cannot be read (${error.message}). Correct it, or split it into simpler ones.`;
  }
}

function firstOf<Item>(items: Item[], judge: (item: Item) => string | null): string | null {
  return items.reduce<string | null>((why, item) => why ?? judge(item), null);
}

const judgeScript = (script: string, depth: number) => firstOf(callsIn(script), (call) => judgeCall(call, depth + 1));

function judgeCall({ words, input }: Call, depth: number): string | null {
  if (depth > MAX_DEPTH) throw new SyntaxError("it is nested too deeply");
  const [path = "", ...args] = words;
  // A Mac finds GIT as well as git.
  const program = path.replace(/.*\//s, "").toLowerCase();
  const script = (text: string) => judgeScript(text, depth);
  const wrapped = (rest: string[]) =>
    firstOf(commandStarts(rest), (start) => {
      const inner = rest.slice(start);
      const isScript = /\s/.test(inner[0] ?? "") && takesScript.test(`${program} ${rest[start - 1]}`);
      return isScript ? script(inner.join(" ")) : judgeCall({ words: inner, input }, depth + 1);
    });

  if (program === "git") {
    if (hidesSubcommand(args)) return "What git is asked to do here is known only when it runs. Spell it out.";
    return whyGitRefused(args) ?? firstOf(startedByGit(args), wrapped);
  }
  if (program.startsWith("git-")) return whyGitRefused([program.slice("git-".length), ...args]);
  if (program.includes(UNKNOWN) || /[*?]/.test(program)) return whyUnknownRefused(args);
  if (program === "gh") return whyGhRefused(args);
  if (program === "rm" && args.some((arg) => /(^|\/)\.git\/*\*?$/.test(arg))) {
    return "Removing `.git` destroys every commit that is not pushed. Leave it, and say in your report what is wrong with it.";
  }
  if (/^(env|export|declare)$/.test(program) && args.some((arg) => aliasVariable.test(arg))) return aliasRefusal;
  if (program === "eval") return script(args.join(" "));
  if (program === "alias") return firstOf(args, (arg) => script(arg.replace(/^[^=]*=/, "")));
  if (shells.test(program)) return script(scriptOf(args, input));
  if (program === "xargs") return wrapped(withInput(args, input));
  if (program === "find") {
    const actions = args.flatMap((arg, at) => (/^-(exec|ok)(dir)?$/.test(arg) ? [args.slice(at + 1)] : []));
    return firstOf(actions, wrapped);
  }
  // Its first operand is the file to lock.
  if (program === "flock")
    return wrapped(
      args.toSpliced(
        args.findIndex((arg) => !/^(-|\d)/.test(arg)),
        1,
      ),
    );
  return wrappers.test(program) ? wrapped(args) : null;
}

/** It may be git. A bare `clean` or `prune` is more often a task of some build tool. */
function whyUnknownRefused(args: string[]): string | null {
  const why = args.length > 1 ? whyGitRefused(args) : null;
  return why && `The program's name is known only when it runs, so it is taken for git. ${why}`;
}

/** Where a wrapper's command may start. Each has its own options, so a word after one may be its value or the command. */
function commandStarts(args: string[]): number[] {
  const starts: number[] = [];
  for (const [at, arg] of args.entries()) {
    if (/^(-|\w+\+?=|\d)/.test(arg)) continue;
    starts.push(at);
    if (!args[at - 1]?.startsWith("-")) break;
  }
  return starts;
}

/** Empty when the shell is given a file. */
function scriptOf(args: string[], input: string): string {
  const { has, operands } = readOptions(
    args.map((arg) => arg.replace(/^\+(?=\w+$)/, "-")),
    ["-o", "-O", "--rcfile", "--init-file"],
  );
  const [first = "-"] = operands;
  if (!has("-c")) return has("-s") || first === "-" ? input : "";
  // With `sh -c '"$@"' - git …`, the command is in the arguments.
  return first.replace(/"?\$[@*]"?/g, () =>
    args
      .slice(args.indexOf(first) + 2)
      .map(quoted)
      .join(" "),
  );
}

const withInput = (args: string[], input: string) => [...args, ...(input.match(/\S+/g) ?? [UNKNOWN])];
