import { rm } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { fetchBase, openClone } from "../../runner/git/clone.ts";
import { findRepository } from "../../runner/git/repository.ts";
import { createWorktree } from "../../runner/git/worktree.ts";
import { createRepository, makeTempDir } from "../support/repository.ts";

/** A repository and a runner's clone of it, with no runner. */
export async function cloned(files: Record<string, string>, { remote = true } = {}) {
  const dir = await makeTempDir();
  onTestFinished(() => rm(dir, { recursive: true }));
  const repository = await createRepository(dir, { files, remote });
  const env = { PATH: process.env.PATH, HOME: dir, SOME_TOKEN: "not-for-commands" };
  const clone = await openClone(await findRepository(repository.dir, env), join(dir, "state dir"), env);
  const base = await fetchBase(clone);
  const work = {
    name: "1",
    author: "programmer",
    branch: "b",
    start: base.commit,
    keptRef: "refs/kept/1",
    copied: [],
    ignored: [],
    submodules: {},
  };
  const openWorktree = async () => (await createWorktree(clone, base, { ...work, commit: base.commit })).cwd;
  return { dir, repository, clone, base, work, openWorktree };
}
