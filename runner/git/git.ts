import { execa } from "execa";
import { Failure } from "../failure.ts";
import type { Environment } from "../host/environment.ts";

/** Long enough for the first fetch of a large repository. */
const GIT_LIMIT_MS = 30 * 60_000;

/** Where and how git runs. */
export interface Place {
  cwd: string;
  env: Environment;
  signal?: AbortSignal;
  /** One character for each byte, in and out, so that a file name that is not UTF-8 comes back whole. */
  encoding?: "latin1";
}

// A repository's hooks and monitor are code, and the runner's git holds the user's credentials.
const settings = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.quotePath=false",
  "checkout.workers=0",
  "core.filesRefLockTimeout=5000",
  "gc.autoDetach=false",
];

/** The user's environment, less whatever points git at a repository, and with nothing that waits for a person. */
export function gitEnvironment(env: Environment): Environment {
  const locates = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/;
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !locates.test(name))),
    GIT_TERMINAL_PROMPT: "0",
    // Or `git status` would rewrite the index of the user's checkout.
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_LFS_SKIP_SMUDGE: "1",
    LC_ALL: "C",
  };
}

export async function runGit({ cwd, env, signal, encoding }: Place, args: string[], input = "") {
  signal?.throwIfAborted();
  const result = await execa("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
    cwd,
    env,
    input: Buffer.from(input, encoding),
    encoding: encoding ?? "utf8",
    extendEnv: false,
    // With no terminal, ssh fails instead of asking for a passphrase.
    detached: true,
    killDescendants: true,
    cancelSignal: signal,
    timeout: GIT_LIMIT_MS,
    reject: false,
  });
  signal?.throwIfAborted();
  const why = [result.stderr, result.stdout].join("\n").trim() || result.shortMessage;
  const failure = result.failed ? new Failure("git-failed", `git ${args[0]} failed: ${why}`) : null;
  return { stdout: result.stdout, exitCode: result.exitCode, failure };
}

export async function git(at: Place, args: string[], input?: string): Promise<string> {
  const { stdout, failure } = await runGit(at, args, input);
  if (failure) throw failure;
  return stdout;
}

/** For the commands that answer "no" or "none" with exit code 1. */
export async function askGit(at: Place, args: string[], input?: string): Promise<string | null> {
  const { stdout, exitCode, failure } = await runGit(at, args, input);
  if (exitCode === 1) return null;
  if (failure) throw failure;
  return stdout;
}

/** For the commands that take `-z`. */
export const listGit = async (at: Place, args: string[]) => (await git(at, args)).split("\0").filter(Boolean);

export const findCommit = (at: Place, name: string) => askGit(at, ["rev-parse", "-q", "--verify", `${name}^{commit}`]);

/** Whether `commit` is `tip` or one of its ancestors. */
export const contains = async (at: Place, tip: string, commit: string) =>
  tip === commit || (await askGit(at, ["merge-base", "--is-ancestor", commit, tip])) !== null;
