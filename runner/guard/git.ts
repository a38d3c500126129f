/** Which uses of git an agent is refused, and what it is told to do instead. */
import { type Options, readOptions } from "./options.ts";
import { UNKNOWN } from "./shell.ts";

const harms = {
  push: "sends commits past Signalbox's checks, and can overwrite or delete a branch. Just commit: Signalbox pushes your branch.",
  files:
    "throws away uncommitted work. Set it aside with `git stash -u`, undo one file with `git restore <file>`, or undo a commit with `git revert`.",
  untracked: "deletes files that git has no copy of. List them with `git clean -n`, and remove your own by name.",
  refs: "deletes or overwrites a branch or tag, whose commits may be nowhere else. Leave it, and use a new name.",
  stash: "deletes stashed work. Leave it in the stash, where it does no harm.",
  history: "destroys history, or the means to recover it. Add a new commit instead.",
  alias: "can make an alias, which would hide what a later command does. Spell the command out.",
};
export const aliasRefusal = `Setting git's configuration this way ${harms.alias}`;

interface Rule {
  harm: keyof typeof harms;
  /** Without it, every use is refused. */
  when?(options: Options): boolean;
  valued?: string[];
}

const forced = ({ has }: Options) => has("-f", "--force");
const onWholeTree = ({ operands }: Options) => operands.some((path) => /^(:\/|:\(top\))?[./*]*$/.test(path));
const doing =
  (...verbs: string[]) =>
  ({ operands: [verb = ""] }: Options) =>
    verbs.includes(verb);

const rules: Record<string, Rule | Rule[]> = {
  push: { harm: "push" },
  "send-pack": { harm: "push" },
  "http-push": { harm: "push" },
  subtree: { harm: "push", valued: ["-P", "--prefix"], when: doing("push") },
  reset: { harm: "files", when: ({ has }) => has("--hard") },
  checkout: [
    { harm: "files", valued: ["-b", "-B"], when: (options) => forced(options) || onWholeTree(options) },
    { harm: "refs", valued: ["-b", "-B"], when: ({ has }) => has("-B") },
  ],
  switch: [
    { harm: "files", valued: ["-c", "-C"], when: ({ has }) => has("-f", "--force", "--discard-changes") },
    { harm: "refs", valued: ["-c", "-C"], when: ({ has }) => has("-C", "--force-create") },
  ],
  restore: {
    harm: "files",
    valued: ["-s", "--source"],
    when: (options) => onWholeTree(options) && (options.has("-W", "--worktree") || !options.has("-S", "--staged")),
  },
  rm: { harm: "files", when: (options) => forced(options) && onWholeTree(options) && !options.has("--cached") },
  "read-tree": { harm: "files", when: ({ has }) => has("--reset") && has("-u") },
  "checkout-index": { harm: "files", when: forced },
  worktree: { harm: "files", when: (options) => doing("remove")(options) && forced(options) },
  clean: {
    harm: "untracked",
    valued: ["-e", "--exclude"],
    when: ({ has }) => !has("-n", "--dry-run") || has("--no-dry-run"),
  },
  branch: { harm: "refs", valued: ["-u"], when: ({ has }) => has("-D", "-M", "-C", "-f", "--force") },
  tag: { harm: "refs", valued: ["-m", "--message", "-F"], when: ({ has }) => has("-d", "--delete", "-f", "--force") },
  "update-ref": { harm: "refs" },
  fetch: { harm: "refs", when: ({ operands }) => operands.some((spec) => /^\+.*:(?!refs\/remotes\/)/.test(spec)) },
  stash: { harm: "stash", valued: ["-m", "--message"], when: doing("drop", "clear") },
  reflog: { harm: "history", when: doing("expire", "delete", "drop") },
  gc: { harm: "history", when: ({ has }) => has("--prune") },
  prune: { harm: "history" },
  "filter-branch": { harm: "history" },
  "filter-repo": { harm: "history" },
  config: {
    harm: "alias",
    when: ({ operands }) => operands.slice(0, -1).some((name) => /^alias\./i.test(name)),
  },
};

const valuedGlobals = /^(-[Cc]|--(git-dir|work-tree|namespace|config-env|attr-source|super-prefix))$/;

/** Splits off the options that come before the subcommand. */
function readGit(args: string[]) {
  let at = 0;
  while (args[at]?.startsWith("-")) at += valuedGlobals.test(args[at] ?? "") ? 2 : 1;
  return { globals: args.slice(0, at), subcommand: args[at] ?? "", rest: args.slice(at + 1) };
}

export function whyGitRefused(args: string[]): string | null {
  const { globals, subcommand, rest } = readGit(args);
  if (globals.some((arg) => /^(--config-env=)?alias\./i.test(arg))) return aliasRefusal;
  const applying = Object.hasOwn(rules, subcommand) ? [rules[subcommand] ?? []].flat() : [];
  const broken = applying.find(({ when, valued }) => when?.(readOptions(rest, valued)) ?? true);
  return broken ? `This \`git ${subcommand}\` ${harms[broken.harm]}` : null;
}

export const hidesSubcommand = (args: string[]) => readGit(args).subcommand.includes(UNKNOWN);

/** The commands that git itself would start. */
export function startedByGit(args: string[]): string[][] {
  const { subcommand, rest } = readGit(args);
  const after = (verb: string) => (rest.includes(verb) ? [rest.slice(rest.indexOf(verb) + 1)] : []);
  if (subcommand === "submodule") return after("foreach");
  if (subcommand === "bisect") return after("run");
  const exec = ["-x", "--exec"];
  return subcommand === "rebase"
    ? readOptions(rest, exec)
        .valuesOf(...exec)
        .map((script) => [script])
    : [];
}
