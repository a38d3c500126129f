/**
 * A commit holds only a link to a submodule, so no push carries what an agent does inside one. This finds such work.
 * As in capture.ts, git never runs in a repository that the agent could write to.
 */
import { createHash } from "node:crypto";
import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import type { Clone } from "./clone.ts";
import { listGit, runGit } from "./git.ts";

async function listLinks(clone: Clone, commit: string): Promise<string[]> {
  const entries = await listGit(clone, ["ls-tree", "-r", "-d", "-z", commit]);
  return entries.flatMap((entry) => /^160000 \w+ \w+\t(.+)/s.exec(entry)?.[1] ?? []);
}

/** Links that `git add` made of the agent's own repositories. With no address in `.gitmodules`, they lead nowhere. */
export async function listStrayLinks(clone: Clone, dir: string, start: string, head: string): Promise<string[]> {
  const { stdout } = await runGit(clone, ["config", "-z", `--blob=${head}:.gitmodules`, "--get-regexp", "\\.path$"]);
  const known = [...(await listLinks(clone, start)), ...stdout.split("\0").map((entry) => entry.replace(/.*\n/, ""))];
  return (await listLinks(clone, head)).filter((link) => !known.includes(link) && existsSync(join(dir, link, ".git")));
}

/** The files of a submodule and of those inside it, less what they ignore, as paths from `dir`. */
export async function listFilesIn(clone: Clone, dir: string, link: string): Promise<string[]> {
  const cwd = join(dir, link);
  // An index that does not exist is empty, which makes every file one of the "others".
  const env = { ...clone.env, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: `${dir}.no-index` };
  const files: string[][] = [];
  for (const name of await listGit({ ...clone, cwd, env }, ["ls-files", "-z", "--others", "--exclude-standard"])) {
    files.push(name.endsWith("/") ? await listFilesIn(clone, dir, join(link, name)) : [join(link, name)]);
  }
  return files.flat();
}

/** For each submodule that holds files, a digest that changes when one of them is written, added or removed. */
export async function stampSubmodules(clone: Clone, dir: string, commit: string): Promise<Record<string, string>> {
  const stamps: [string, string][] = [];
  for (const link of await listLinks(clone, commit)) {
    const files = existsSync(join(dir, link)) ? await listFilesIn(clone, dir, link) : [];
    const digest = createHash("sha256");
    for (const file of files) {
      const stat = lstatSync(join(dir, file), { throwIfNoEntry: false });
      digest.update(`${file}\0${stat?.size} ${stat?.mode} ${stat?.mtimeMs}\0`);
    }
    if (files.length > 0) stamps.push([link, digest.digest("hex")]);
  }
  return Object.fromEntries(stamps);
}
