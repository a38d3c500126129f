import { chmod, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fetchBase, openClone } from "../../runner/git/clone.ts";
import { listChanged, readDiff } from "../../runner/git/diff.ts";
import { type Landing, land } from "../../runner/git/landing.ts";
import { findRepository } from "../../runner/git/repository.ts";
import { createRepository, git, makeTempDir } from "../support/repository.ts";

const list = (first: string, last: string) => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`;

/** A change to the last line of a list, on the branch `work`, with the checkout back on main. */
async function setUp() {
  const folder = await makeTempDir();
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const repository = await createRepository(folder, { files: { "list.txt": list("1", "9"), "old.txt": "old\n" } });
  const env = { PATH: process.env.PATH, HOME: folder };
  const clone = await openClone(await findRepository(repository.dir, env), join(folder, "state"), env);
  const local = (...args: string[]) => git(repository.dir, ...args);
  const origin = (...args: string[]) => git(repository.origin, ...args);
  async function commitOnWork(files: Record<string, string>) {
    await local("switch", "work");
    const commit = await repository.commit(files);
    await local("switch", "main");
    return commit;
  }

  const base = await local("rev-parse", "HEAD");
  await local("branch", "work");
  const commit = await commitOnWork({ "list.txt": list("1", "nine") });
  const brief = { kind: "merge", action: "merge", branch: "work", commit, base, message: "Land it" } as const;
  const attempt = (more: Partial<Landing> = {}) =>
    land(clone, { ...brief, forkPoint: base, mergeCommit: null, ticketId: 7, async confirmLease() {}, ...more });
  return { repository, clone, local, origin, base, commit, commitOnWork, attempt };
}

test("a merge follows renames, a revert undoes only it, and neither is done twice", async () => {
  const { repository, local, origin, commit, attempt } = await setUp();
  await local("mv", "list.txt", "renamed é.txt");
  const base = await repository.commit({ "renamed é.txt": list("one", "9") });
  expect(await attempt()).toEqual({ kind: "base-moved" });

  const merged = await attempt({ base });
  expect(merged).toEqual({ kind: "merged", commit: await origin("rev-parse", "main") });
  expect(await origin("log", "-1", "--format=%P", "main")).toBe(`${base} ${commit}`);
  expect(`${await origin("show", "main:renamed é.txt")}\n`).toBe(list("one", "nine"));
  await local("pull");
  await repository.commit({ "later.txt": "" });
  expect(await attempt({ base })).toEqual(merged);

  const reverted = await attempt({ action: "revert", forkPoint: null });
  expect(await origin("diff", "--name-only", base, "main")).toBe("later.txt");
  await local("pull");
  const redone = await repository.commit({ "renamed é.txt": list("one", "nine") });
  expect(await attempt({ action: "revert" })).toEqual(reverted);
  expect(await origin("rev-parse", "main")).toBe(redone);
});

test("nothing is pushed if either branch moves, or the lease ends, while the merge is being made", async () => {
  const { repository, origin, base, commitOnWork, attempt } = await setUp();
  await expect(attempt({ confirmLease: () => Promise.reject(new Error("Lost")) })).rejects.toThrow("Lost");

  let head = "";
  const pushToWork = async () => {
    head = await commitOnWork({ "more.txt": "" });
  };
  expect(await attempt({ confirmLease: pushToWork })).toEqual({ kind: "head-moved", head });
  expect(await origin("rev-parse", "main")).toBe(base);

  let moved = "";
  const pushToMain = async () => {
    moved = await repository.commit({ "other.txt": "" });
  };
  expect(await attempt({ commit: head, confirmLease: pushToMain })).toEqual({ kind: "base-moved" });
  expect(await origin("rev-parse", "main")).toBe(moved);
  expect(await attempt({ commit: head, base: null })).toMatchObject({ kind: "merged" });
});

test("a merge does not bring back what a force-push took out, and a reworded commit is no obstacle", async () => {
  const { repository, clone, local, origin, base, attempt } = await setUp();
  const dropped = await repository.commit({ "mistake.txt": "" });
  await fetchBase(clone);
  await local("rebase", "main", "work");
  await local("push", "--force", "origin", "work", `${base}:main`);
  const change = { commit: await local("rev-parse", "work"), base: null };

  const remedy = `git switch work && git rebase --onto main ${dropped.slice(0, 10)}`;
  expect(await attempt(change)).toEqual({ kind: "refused", why: expect.stringContaining(remedy) });
  expect(await origin("rev-parse", "main")).toBe(base);

  await local("switch", "main");
  await local("commit", "--amend", "--allow-empty", "--message=Reworded");
  await local("push", "--force", "origin", "main");
  expect(await attempt(change)).toMatchObject({ kind: "merged" });
});

test("a protected branch, a conflict and a deleted branch are refused with what to do", async () => {
  const { repository, origin, attempt } = await setUp();
  const refusal = (why: RegExp) => ({ kind: "refused", why: expect.stringMatching(why) });
  const hook = join(repository.origin, "hooks/pre-receive");
  await writeFile(hook, "#!/bin/sh\necho main is protected; exit 1\n");
  await chmod(hook, 0o755);
  expect(await attempt()).toEqual(refusal(/signalbox take 7.*main is protected/s));
  await rm(hook);

  const clashing = await repository.commit({ "list.txt": list("1", "IX") });
  expect(await attempt({ base: null })).toEqual(refusal(/conflicts with main in list\.txt/));
  await origin("branch", "-D", "work");
  expect(await attempt({ base: null })).toEqual(refusal(/work is gone/));
  expect(await origin("rev-parse", "main")).toBe(clashing);
});

test("a diff names the files that it has no room for, and protected paths match however they are written", async () => {
  const { repository, clone, base } = await setUp();
  await rm(join(repository.dir, "old.txt"));
  await symlink("list.txt", join(repository.dir, "old.txt"));
  const files = {
    "some.lock": "字".repeat(1000),
    ".GitHub/ci.yml": "a\n",
    "x/deploy/go.sh": "b\n",
    ".githubby": "c\n",
  };
  await repository.commit(files);
  const { commit } = await fetchBase(clone);

  const { patch, omitted } = await readDiff(clone, base, commit, 2000);
  expect(omitted).toEqual(["some.lock"]);
  expect(patch).toContain("new file mode 120000");
  expect((await readDiff(clone, base, commit)).omitted).toEqual([]);
  expect(await listChanged(clone, base, commit, ["/.github/", "**/deploy", "./*.lock", "*.sh"])).toEqual([
    ".GitHub/ci.yml",
    "some.lock",
    "x/deploy/go.sh",
  ]);
  expect(await listChanged(clone, base, commit, [])).toEqual([]);
});
