/**
 * No commit that adds a secret leaves the machine. Every unpushed commit is read, its message too, because a secret
 * that a later commit removes is still in the history. Binary files are not read.
 */
import { findSecrets, type Sighting } from "../secrets.ts";
import type { Setting } from "../settings.ts";
import { commitTree, isUnder } from "./capture.ts";
import type { Clone } from "./clone.ts";
import { askGit, git } from "./git.ts";

/** A person or an agent has enough to go on with these. */
const NAMED_LEAKS = 20;

const kindNames = {
  given: "a value from a copied file or a granted variable",
  token: "an access token",
  "private-key": "a private key",
};

export interface Screen {
  /** Commits that the remote has already. */
  published: string[];
  /** What the agent was given. */
  settings: Setting[];
  /** Files and folders that may hold made-up keys. */
  fixtures: string[];
}

export interface Leak {
  path: string;
  line: number;
  kind: Sighting["kind"];
}

interface Addition {
  path: string;
  lines: { number: number; text: string }[];
}

export async function isClean(clone: Clone, screen: Screen, commit: string): Promise<boolean> {
  const messages = await unpushedMessages(clone, screen, commit);
  if (messages.some((message) => findSecrets(message, screen.settings).length > 0)) return false;
  return (await findLeaks(clone, screen, commit)).length === 0;
}

/**
 * A commit with the same files, and the secrets that those files still add. If there are none it is fit to push: a
 * history that held one is squashed.
 */
export async function screenWork(clone: Clone, screen: Screen, commit: string, author: string) {
  if (await isClean(clone, screen, commit)) return { commit, leaks: [] };

  const listed = await git(clone, ["rev-list", "--boundary", commit, "--not", ...screen.published]);
  const boundary = Array.from(listed.matchAll(/(?<=^-)\w+/gm), String);
  const parents = boundary.length > 1 ? await git(clone, ["merge-base", "--independent", ...boundary]) : boundary[0];
  const messages = await unpushedMessages(clone, screen, commit);
  const harmless = messages.filter((message) => findSecrets(message, screen.settings).length === 0);
  const message = harmless.join("\n\n") || "Save work";
  const squashed = await commitTree(clone, author, `${commit}^{tree}`, parents?.split("\n") ?? [], message);
  return { commit: squashed, leaks: await findLeaks(clone, screen, squashed) };
}

export const describeLeaks = (leaks: Leak[]) =>
  [
    "Nothing was pushed, because the change adds what looks like a secret:",
    leaks.map(({ path, line, kind }) => `- ${path}:${line} has ${kindNames[kind]}`).join("\n"),
    "The work is kept on this runner. Take these out of the files, and read them from the environment instead; a test can put a made-up key together as it runs. There is no need to rewrite commits: Signalbox leaves those that held one out of what it pushes.",
  ].join("\n\n");

async function unpushedMessages(clone: Clone, { published }: Screen, commit: string): Promise<string[]> {
  const format = ["-z", "--format=%B", "--encoding=UTF-8", "--no-show-signature"];
  const log = await git(clone, ["log", "--reverse", ...format, commit, "--not", ...published]);
  return log.split("\0").flatMap((message) => message.trim() || []);
}

async function findLeaks(clone: Clone, screen: Screen, commit: string): Promise<Leak[]> {
  const commits = await git(clone, ["rev-list", commit, "--not", ...screen.published]);
  const diff = ["diff-tree", "--stdin", "--root", "-c", "-M", "--patch", "--unified=0", "--no-commit-id"];
  const leaks: Leak[] = [];
  for (const { path, lines } of additionsIn(await git(clone, diff, `${commits}\n`))) {
    const isFixture = isUnder(path, screen.fixtures);
    for (const sighting of findSecrets(lines.map(({ text }) => text).join("\n"), screen.settings)) {
      if ((isFixture && sighting.kind !== "given") || (await isPublished(clone, screen, sighting))) continue;
      const line = lines[sighting.lineIndex]?.number ?? 0;
      if (leaks.some((leak) => leak.path === path && leak.line === line)) continue;
      if (leaks.push({ path, line, kind: sighting.kind }) === NAMED_LEAKS) return leaks;
    }
  }
  return leaks;
}

/** Such as a default that `.env` shares with `.env.example`. The value goes by stdin, where no process list shows it. */
const isPublished = async (clone: Clone, { published }: Screen, { value }: Sighting) =>
  (await askGit(clone, ["grep", "--quiet", "--fixed-strings", "-f", "-", ...published], value)) !== null;

/** A merge's patch has a column of marks for each parent, and a line is new if every parent lacks it. */
function additionsIn(patch: string): Addition[] {
  return patch.split(/\n(?=diff --)/).map((file) => {
    const rows = file.split("\n");
    const path = rows.find((row) => row.startsWith("+++ "))?.replace(/^\+\+\+ "?b\/|"?\t?$/g, "") ?? "";
    const lines: Addition["lines"] = [];
    let [parents, number] = [0, 0];
    for (const row of rows) {
      const [, ats, first] = /^@(@+) [^+]*\+(\d+)/.exec(row) ?? [];
      const marks = row.slice(0, parents);
      if (ats) [parents, number] = [ats.length, Number(first)];
      else if (/^\++$/.test(marks)) lines.push({ number: number++, text: row.slice(parents) });
      else if (/^[ +]+$/.test(marks)) number++;
    }
    return { path, lines };
  });
}
