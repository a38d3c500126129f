import { existsSync } from "node:fs";
import { chmod, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pushCheckpoint } from "../../runner/git/branch.ts";
import { captureAndRemove, recordWork, salvage, snapshotCheckout } from "../../runner/git/capture.ts";
import { readDiff } from "../../runner/git/diff.ts";
import { screenWork } from "../../runner/git/leaks.ts";
import { listSnapshots, pruneSnapshots, restoreAsFolder, SNAPSHOT_DAYS } from "../../runner/git/snapshots.ts";
import { git, writeFiles } from "../support/repository.ts";
import { cloned } from "./cloned.ts";

test("cleanup never removes unsaved work", async () => {
  const { dir, clone, work, openWorktree } = await cloned({ "a.txt": "a" });
  const cwd = await openWorktree();
  await recordWork(clone, work);
  await git(cwd, "switch", "-c", "aside");
  await git(cwd, "commit", "--allow-empty", "--message=On another branch");
  await git(cwd, "switch", "b");
  await writeFiles(cwd, { "a.txt": "stashed" });
  await git(cwd, "stash");
  await writeFiles(cwd, { "new.txt": "uncommitted", ".git/refs/heads/broken": `${"1".repeat(40)}\n` });

  await writeFiles(clone.cwd, { "refs/snapshots": "in the way" });
  await expect(salvage(clone, work.name)).rejects.toThrow(/update-ref failed/);
  expect(await readFile(join(cwd, "new.txt"), "utf8")).toBe("uncommitted");
  await rm(join(clone.cwd, "refs/snapshots"));
  await salvage(clone, work.name);
  expect(existsSync(cwd)).toBe(false);

  const [snapshot] = await listSnapshots(clone);
  const expiry = snapshot.takenAt.getTime() + SNAPSHOT_DAYS * 86_400_000;
  await git(clone.cwd, "update-ref", "-d", work.keptRef);
  await pruneSnapshots(clone, expiry);
  await git(clone.cwd, "gc", "--prune=now");
  const rescued = join(dir, "rescued");
  await restoreAsFolder(clone, snapshot, { ...clone.checkout, cwd: rescued });
  expect(await git(rescued, "status", "--porcelain", "--branch")).toBe("## b\n?? new.txt");
  expect(await git(rescued, "log", "-1", "--format=%s", "aside")).toBe("On another branch");
  expect(await git(rescued, "show", "stash@{0}:a.txt")).toBe("stashed");

  await pruneSnapshots(clone, expiry + 1);
  expect(await listSnapshots(clone)).toEqual([]);
});

test("a snapshot of the checkout changes nothing there, and leaves out what is ignored or hidden from agents", async () => {
  const { repository, clone, openWorktree } = await cloned({ ".gitignore": ".env\n", gone: "1", "was-dir/a": "2" });
  const { dir } = repository;
  await openWorktree();
  await Promise.all(["gone", "was-dir"].map((path) => rm(join(dir, path), { recursive: true })));
  await writeFiles(dir, { "was-dir": "3", staged: "4", ".env": "5", "data/admin-token": "6", "nested/a": "7" });
  await git(dir, "add", "staged");
  await git(join(dir, "nested"), "init");
  const state = () => Promise.all([readFile(join(dir, ".git/index")), readdir(dir, { recursive: true })]);
  const before = await state();

  await snapshotCheckout(clone, "1", "before", [join(dir, "data")]);
  const [{ files }] = await listSnapshots(clone);
  expect(await git(clone.cwd, "ls-tree", "-r", "--name-only", files)).toBe(".gitignore\nstaged\nwas-dir");
  expect(await state()).toEqual(before);
});

test("the runner's git runs no hook, filter, monitor or other setting that an agent planted", async () => {
  const { dir, repository, clone, base, work, openWorktree } = await cloned({ "a.txt": "a\n" });
  const cwd = await openWorktree();
  const nested = join(cwd, "nested");
  await writeFiles(cwd, { "nested/n.txt": "n", ".gitattributes": "* filter=planted diff=planted\n" });
  await git(nested, "init");
  for (const folder of [nested, cwd]) {
    await git(folder, "add", "--all");
    await git(folder, "commit", "--message=Start");
  }
  await writeFiles(cwd, {
    "a.txt": "changed\n",
    "nested/n.txt": "changed",
    ".gitmodules": '[submodule "nested"]\npath = nested\nurl = ./nested\nignore = none\n',
  });

  const [log, program] = [join(dir, "ran"), join(dir, "planted")];
  const script = `#!/bin/sh\necho "$(basename "$0") $1" >> ${log}\nexit 1\n`;
  const hooks = ["pre-commit", "pre-push", "post-checkout", "post-index-change", "reference-transaction"];
  const settings = `core.fsmonitor core.alternateRefsCommand core.sshCommand filter.planted.clean filter.planted.smudge
    diff.planted.textconv diff.external uploadpack.packObjectsHook remote.origin.uploadpack gpg.program`.split(/\s+/);
  const programs = [program, ...[cwd, nested].flatMap((at) => hooks.map((hook) => join(at, ".git/hooks", hook)))];
  for (const path of programs) {
    await writeFiles("/", { [path]: script });
    await chmod(path, 0o755);
  }
  for (const folder of [cwd, nested]) {
    for (const name of settings) await git(folder, "config", name, `${program} ${name}`);
    await git(folder, "config", "remote.origin.url", join(dir, "elsewhere"));
  }
  // The control: git run inside the worktree obeys them.
  await expect(git(cwd, "commit", "--all", "--message=Try")).rejects.toThrow();
  expect(await readFile(log, "utf8")).toMatch(/core\.fsmonitor.*filter\.planted\.clean.*pre-commit/s);
  await rm(log);

  const screen = { published: [base.commit], settings: [], fixtures: [] };
  const { commit } = await screenWork(clone, screen, (await captureAndRemove(clone, work)).commit, work.author);
  await pushCheckpoint(clone, { ref: "refs/signalbox/1/run", commit });
  expect((await readDiff(clone, base.commit, commit)).patch).toContain("+changed");
  expect(await git(repository.origin, "show", `${commit}:a.txt`)).toBe("changed");
  expect(existsSync(log)).toBe(false);
});
