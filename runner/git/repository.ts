import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Failure } from "../failure.ts";
import type { Environment } from "../host/environment.ts";
import { askGit, findCommit, git, gitEnvironment, type Place, runGit } from "./git.ts";

/** The user's checkout. The runner only ever reads it. */
export interface Repository {
  root: string;
  /** The URL of its remote, which may hold a credential. */
  remote: string | null;
  pushRemote: string | null;
  /** The same for every checkout of one project, and free of credentials. */
  identity: string;
}

export async function findRepository(dir: string, env: Environment): Promise<Repository> {
  if (!existsSync(dir)) throw new Failure("git-failed", `${dir} does not exist. Name a git repository with --repo.`);
  if (!statSync(dir).isDirectory())
    throw new Failure("git-failed", `${dir} is a file. Name a git repository with --repo.`);
  accessSync(dir, constants.R_OK | constants.X_OK);
  const top = await runGit({ cwd: dir, env: gitEnvironment(env) }, ["rev-parse", "--show-toplevel"]);
  if (top.failure?.message.includes("not a git repository")) {
    throw new Failure("git-failed", `${dir} is not a git repository. Run \`signalbox init\` there.`);
  }
  if (top.failure) throw top.failure;

  const root = realpathSync(top.stdout);
  const at = { cwd: root, env: gitEnvironment(env) };
  if (!(await findCommit(at, "HEAD"))) {
    throw new Failure("git-failed", `${root} has no commit yet. Make one, since agents start from a commit.`);
  }
  const remote = await remoteUrl(at, []);
  const identity = (remote && hostedIdentity(remote)) ?? `root:${await firstCommit(at)}`;
  return { root, remote, pushRemote: await remoteUrl(at, ["--push"]), identity };
}

/** `host/owner/name`, whichever way the URL is spelled; null for a path on this machine. */
export function hostedIdentity(remote: string): string | null {
  const scpLike = /^(?:[^@/]+@)?([^:/]+):(?!\/\/)\/?(.*)$/.exec(remote);
  const url = URL.parse(scpLike ? `ssh://${scpLike[1]}/${scpLike[2]}` : remote);
  if (!url?.hostname || url.protocol === "file:") return null;
  return `${url.hostname}${url.pathname}`.toLowerCase().replace(/(\.git)?\/*$/, "");
}

export async function remoteName(at: Place): Promise<string | undefined> {
  const names = (await git(at, ["remote"])).split("\n").filter(Boolean);
  if (names.length > 1 && !names.includes("origin")) {
    throw new Failure("git-failed", `${at.cwd} has the remotes ${names.join(", ")}. Name the one to push to "origin".`);
  }
  return names.includes("origin") ? "origin" : names[0];
}

async function remoteUrl(at: Place, flags: string[]): Promise<string | null> {
  const name = await remoteName(at);
  if (!name) return null;
  const url = await git(at, ["remote", "get-url", ...flags, "--", name]);
  return /^[^/]*:/.test(url) ? url : resolve(at.cwd, url);
}

async function firstCommit(at: Place): Promise<string> {
  const tip = (await findCommit(at, "refs/heads/main")) ?? (await findCommit(at, "refs/heads/master")) ?? "HEAD";
  return git(at, ["rev-list", "--first-parent", "--max-parents=0", tip, "--"]);
}

/** The checkout's own settings for reaching its remote, such as a deploy key or a credential helper. */
export async function accessSettings(checkout: Place): Promise<[string, string][]> {
  const keys = String.raw`^(credential\.|http\.|core\.sshcommand$)`;
  const found = (await askGit(checkout, ["config", "--local", "--includes", "-z", "--get-regexp", keys])) ?? "";
  return [...found.matchAll(/([^\n\0]+)\n([^\0]*)\0/g)].map(([, key = "", value = ""]) => [key, value]);
}
