/** The runner's own bare clone. Agents cannot write to it, so what is read from it is what the remote holds. */
import { randomUUID } from "node:crypto";
import { mkdir, realpath } from "node:fs/promises";
import { Failure } from "../failure.ts";
import type { Environment } from "../host/environment.ts";
import { statePaths } from "../state.ts";
import { askGit, findCommit, git, gitEnvironment, listGit, type Place } from "./git.ts";
import { accessSettings, type Repository } from "./repository.ts";

const FILE_LIMIT_BYTES = 1_000_000;
const LAST_BASE = "base";
export const USUAL_BASES = ["main", "master", "trunk", "develop"];

export interface Clone extends Place {
  repository: Repository;
  checkout: Place;
  stateDir: string;
  /** Commits are made in an agent's name with the user's address, which forges and deploy services recognise. */
  email: string;
}

/** The default branch as last fetched. */
export interface Base {
  branch: string;
  commit: string;
}

export async function openClone(repository: Repository, stateFolder: string, env: Environment): Promise<Clone> {
  await mkdir(stateFolder, { recursive: true, mode: 0o700 });
  const stateDir = await realpath(stateFolder);
  const cwd = statePaths(stateDir).clone;
  const checkout = { cwd: repository.root, env: gitEnvironment(env) };
  const format = await git(checkout, ["rev-parse", "--show-object-format"]);
  await git({ ...checkout, cwd: stateDir }, ["init", "--bare", "--template=", `--object-format=${format}`, cwd]);

  // Settings travel in the environment, so a credential in them is never on disk or in a process list.
  const settings = configVariables(env, [
    ["remote.origin.url", repository.remote ?? repository.root],
    ["remote.origin.pushurl", repository.pushRemote ?? repository.root],
    ...(await accessSettings(checkout)),
  ]);
  const email = (await askGit(checkout, ["config", "user.email"])) || "agent@signalbox.invalid";
  return { cwd, env: { ...checkout.env, ...settings, GIT_DIR: cwd }, repository, checkout, stateDir, email };
}

function configVariables(env: Environment, settings: [string, string][]): Environment {
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(first + settings.length) };
}

async function listRemote(at: Place, patterns: string[], remote = "origin") {
  const listing = await git(at, ["ls-remote", "--symref", remote, ...patterns]);
  const tips = [...listing.matchAll(/^([0-9a-f]+)\t(.+)$/gm)].map(
    ([, commit = "", ref = ""]) => [ref, commit] as const,
  );
  return { tips: new Map(tips), head: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] };
}

/** By hash and into no ref, so that runs can fetch at the same time. */
export async function fetchCommits(clone: Clone, from: string, commits: string[]): Promise<void> {
  if (commits.length > 0) await git(clone, ["fetch", "-q", "--no-tags", "--no-write-fetch-head", from, ...commits]);
}

/** Fetches the remote's refs that match, and gives each one's commit. */
export async function fetchRefs(clone: Clone, patterns: string[]): Promise<Map<string, string>> {
  const { tips } = await listRemote(clone, patterns);
  await fetchCommits(clone, "origin", [...new Set(tips.values())]);
  return tips;
}

/** Asks the remote, and fetches nothing. */
export async function findBase(at: Place, repository: Repository, remote?: string): Promise<Base> {
  const { tips, head } = await listRemote(at, ["HEAD", "refs/heads/*"], remote);
  // Whoever checks a ticket's branch out to look at it has not merged it.
  const own = [...tips.keys()].flatMap((ref) => /^refs\/heads\/(?!signalbox\/)(.+)/.exec(ref)?.[1] ?? []);
  // With no remote, HEAD is only the branch that the user happens to have checked out.
  const preferred = repository.remote ? [head, ...USUAL_BASES] : [...USUAL_BASES, head];
  const branch = own.length === 1 ? own[0] : preferred.find((name) => name && own.includes(name));
  const commit = tips.get(`refs/heads/${branch}`);
  if (branch && commit) return { branch, commit };
  throw new Failure("git-failed", explainNoBase(repository, own));
}

function explainNoBase({ remote, root }: Repository, branches: string[]): string {
  if (!remote) return `Cannot tell the default branch of ${root}. Check it out, or name it main.`;
  return branches.length === 0
    ? "The remote has no branch yet. Push yours: `git push -u origin HEAD`."
    : "The remote's HEAD names none of its branches. Set its default branch.";
}

export async function fetchBase(clone: Clone): Promise<Base> {
  const base = await findBase(clone, clone.repository);
  if (base.commit === (await findLastBase(clone))?.commit) return base;
  await fetchCommits(clone, "origin", [base.commit]);
  await git(clone, ["update-ref", "--create-reflog", `refs/heads/${LAST_BASE}`, base.commit]);
  return base;
}

/** What `fetchBase` last found, under the clone's own name for it. This needs no network. */
export async function findLastBase(clone: Clone): Promise<Base | null> {
  const commit = await findCommit(clone, `refs/heads/${LAST_BASE}`);
  return commit === null ? null : { branch: LAST_BASE, commit };
}

/** The commit of the default branch that `commit` was built on, even if a force-push has dropped it since this clone saw it. */
export const findFormerBase = (clone: Clone, commit: string) =>
  askGit(clone, ["merge-base", "--fork-point", `refs/heads/${LAST_BASE}`, commit]);

/** Proves that pushing works, with a ref that starts no build and is deleted again. */
export async function probePush(clone: Clone, base: Base): Promise<void> {
  const ref = `refs/signalbox/probe/${randomUUID()}`;
  await git(clone, ["push", "origin", `${base.commit}:${ref}`]);
  await git(clone, ["push", "origin", `:${ref}`]);
}

export const listFiles = (clone: Clone, base: Base, folder: string) =>
  listGit(clone, ["ls-tree", "-r", "-z", "--name-only", base.commit, "--", folder]);

/** A text file on the default branch, or null when there is none. Links within the repository are followed. */
export async function readText(clone: Clone, base: Base, path: string): Promise<string | null> {
  const found = await git(clone, ["cat-file", "--batch-check", "--follow-symlinks"], `${base.commit}:${path}\n`);
  const [, blob, bytes] = /^([0-9a-f]+) blob (\d+)$/.exec(found) ?? [];
  if (!blob) return null;
  if (Number(bytes) > FILE_LIMIT_BYTES) {
    throw new Failure("bad-config", `${path} has ${bytes} bytes, and the limit is ${FILE_LIMIT_BYTES}. Shorten it.`);
  }
  return (await git(clone, ["cat-file", "blob", blob])).replace(/^\uFEFF/, "");
}
