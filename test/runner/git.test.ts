import { existsSync } from "node:fs";
import { rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parseConfig } from "../../runner/agents/config.ts";
import { readInstructions } from "../../runner/agents/instructions.ts";
import { onTopOf } from "../../runner/git/branch.ts";
import { captureAndRemove } from "../../runner/git/capture.ts";
import { fetchBase, probePush } from "../../runner/git/clone.ts";
import { isMerged } from "../../runner/git/history.ts";
import { findUnseen } from "../../runner/git/unseen.ts";
import { createWorktree } from "../../runner/git/worktree.ts";
import { createSecrets } from "../../runner/secrets.ts";
import { inTrialWorktree } from "../../runner/trial.ts";
import { git, writeFiles } from "../support/repository.ts";
import { cloned } from "./cloned.ts";

test("uncommitted work of every kind is captured, without obeying the worktree's own git settings", async () => {
  const { dir, clone, work, openWorktree } = await cloned({
    ".gitignore": "*.log\n",
    gone: "1",
    "was-dir/a": "2",
    "was-file": "3",
  });
  const cwd = await openWorktree();
  await Promise.all(["gone", "was-dir", "was-file"].map((path) => rm(join(cwd, path), { recursive: true })));
  await writeFiles(cwd, {
    "was-dir": "4",
    "was-file/a": "5",
    "-odd [name]": "6",
    "a.log": "7",
    ".gitattributes": "* filter=f\n",
  });
  await git(cwd, "config", "filter.f.clean", `touch ${dir}/ran; cat`);
  await git(cwd, "hash-object", "was-dir");
  // The control: git run inside the worktree does obey them. This fails if the file is not there.
  await rm(join(dir, "ran"));

  const { commit } = await captureAndRemove(clone, work);
  const files = await git(clone.cwd, "ls-tree", "-r", "--name-only", commit);
  expect(files.split("\n")).toEqual(["-odd [name]", ".gitattributes", ".gitignore", "was-dir", "was-file/a"]);
  expect([existsSync(join(dir, "ran")), existsSync(cwd)]).toEqual([false, false]);
});

test("the files of a repository that the agent made inside its worktree are captured", async () => {
  const { clone, work, openWorktree } = await cloned({ "a.txt": "a" });
  const cwd = await openWorktree();
  await writeFiles(cwd, {
    "app/.gitignore": "*.log\n",
    "app/a.log": "1",
    "app/theme/style.css": "2",
    "linked/b.txt": "3",
  });
  for (const folder of ["app", "app/theme", "linked"]) await git(cwd, "init", folder);
  await git(join(cwd, "linked"), "commit", "--allow-empty", "--message=Start");
  await git(cwd, "add", "linked");
  await git(cwd, "commit", "--message=Add it as a link");

  const files = await git(clone.cwd, "ls-tree", "-r", "--name-only", (await captureAndRemove(clone, work)).commit);
  expect(files.split("\n")).toEqual(["a.txt", "app/.gitignore", "app/theme/style.css", "linked/b.txt"]);
});

// A Mac's file system refuses such a name.
test.skipIf(process.platform === "darwin")("a file whose name is not UTF-8 is captured", async () => {
  const { clone, work, openWorktree } = await cloned({ "a.txt": "a" });
  const cwd = await openWorktree();
  await writeFile(Buffer.concat([Buffer.from(cwd), Buffer.from("/café", "latin1")]), "1");
  await writeFiles(cwd, { "clé.env": "2", é: "3" });

  const { commit } = await captureAndRemove(clone, { ...work, copied: ["clé.env"] });
  const files = await git(clone.cwd, "ls-tree", "--name-only", commit);
  expect(files.split("\n")).toEqual(["a.txt", String.raw`"caf\351"`, String.raw`"\303\251"`]);
});

test.for([
  ["git switch main", "one two", {}],
  ["git switch main; touch three", "one two", { strayed: "edits" }],
  ["git switch -c other; touch three", "one three two", {}],
  ["git switch -c other main; touch three; git add .; git commit -m Three", "three", { strayed: "commits" }],
  [
    "git switch -c other main; echo 2 > one; git add .; git commit -m Clash; ! git rebase other b",
    "one two",
    { strayed: "rebase" },
  ],
  ["touch three; git add .; git stash", "one two", { stash: true }],
] as const)("an agent that commits and then runs `%s` loses no work in silence", async ([ending, files, leftOut]) => {
  const { clone, work, openWorktree } = await cloned({});
  const commits = "for name in one two; do echo 1 > $name; git add .; git commit -m $name; done";
  await execa("sh", ["-ec", `${commits}; ${ending}`], {
    cwd: await openWorktree(),
    env: clone.checkout.env,
    extendEnv: false,
  });

  const captured = await captureAndRemove(clone, work);
  expect((await git(clone.cwd, "ls-tree", "--name-only", captured.commit)).split("\n")).toEqual(files.split(" "));
  expect(captured.leftOut).toEqual({ strayed: null, submodules: [], stash: false, ...leftOut });
});

test("a submodule that was never fetched does not count as deleted", async () => {
  const { repository, clone, base, work } = await cloned({ "a.txt": "a" });
  await git(repository.dir, "update-index", "--add", "--cacheinfo", `160000,${base.commit},library`);
  await git(repository.dir, "commit", "--message=Add a submodule");
  await git(repository.dir, "push");
  const { commit } = await fetchBase(clone);
  await createWorktree(clone, base, { ...work, branch: "b", commit });

  expect(await captureAndRemove(clone, { ...work, start: commit })).toMatchObject({
    commit,
    leftOut: { submodules: [] },
  });
});

test("with no remote, checking a ticket's branch out does not make it the default branch", async () => {
  const { repository, clone, base } = await cloned({ "a.txt": "a" }, { remote: false });
  await git(repository.dir, "branch", "--move", "live");
  await git(repository.dir, "switch", "--create", "signalbox/1");
  await repository.commit({ "a.txt": "unmerged" });
  expect(await fetchBase(clone)).toEqual({ branch: "live", commit: base.commit });

  await git(repository.dir, "branch", "experiment");
  await expect(fetchBase(clone)).rejects.toThrow("Cannot tell the default branch");
  await git(repository.dir, "branch", "--move", "live", "trunk");
  await git(repository.dir, "switch", "experiment");
  expect(await fetchBase(clone)).toEqual({ branch: "trunk", commit: base.commit });
});

test("a remote that has no default branch is told apart from an empty one", async () => {
  const { repository, clone } = await cloned({ "a.txt": "a" });
  await git(repository.origin, "update-ref", "-d", "refs/heads/main");
  await expect(fetchBase(clone)).rejects.toThrow("git push -u origin HEAD");
  await git(repository.dir, "push", "origin", "main:one", "main:two");
  await expect(fetchBase(clone)).rejects.toThrow("Set its default branch");
});

test("commits that an agent rewrote stay in the branch's history", async () => {
  const { clone, base, work, openWorktree } = await cloned({ "a.txt": "old" });
  const cwd = await openWorktree();
  await writeFiles(cwd, { "a.txt": "new" });
  await git(cwd, "commit", "--all", "--amend", "--message=Rewritten");

  const commit = await onTopOf(clone, base.commit, (await captureAndRemove(clone, work)).commit, "programmer");
  expect(await git(clone.cwd, "rev-list", commit)).toContain(base.commit);
  expect(await git(clone.cwd, "show", `${commit}:a.txt`)).toBe("new");
});

test("instructions are read however they were saved", async () => {
  const { repository, clone } = await cloned({
    ".agents/Programmer/skill.md": "\uFEFFOne\r\nTwo\r\n",
    "AGENTS.md": "Linked",
  });
  await symlink("AGENTS.md", join(repository.dir, "CLAUDE.md"));
  await repository.commit({ ".agents/Programmer/memory/db.md": "Remembered", ".agents/preamble.md": "" });

  const instructions = await readInstructions(clone, await fetchBase(clone), "programmer", async () => []);
  expect(instructions.map(({ text }) => text)).toEqual(["One\nTwo", "Remembered", "Linked"]);
});

test("instructions in UTF-16, as Windows PowerShell writes them, are refused by name", async () => {
  const { repository, clone } = await cloned({ ".agents/preamble.md": "" });
  await writeFile(join(repository.dir, ".agents/preamble.md"), "\uFEFFUse tabs", "utf16le");
  await repository.commit({});

  const reading = readInstructions(clone, await fetchBase(clone), "programmer", async () => []);
  await expect(reading).rejects.toThrow(".agents/preamble.md is not text in UTF-8");
});

test("edits and commits that agents cannot see yet are pointed out", async () => {
  const { repository, clone, base } = await cloned({ "a.txt": "a" });
  expect(await findUnseen(clone, base)).toEqual([]);
  await writeFiles(repository.dir, { ".agents/preamble.md": "Committed" });
  await git(repository.dir, "add", "--all");
  await git(repository.dir, "commit", "--message=Not pushed");
  await writeFiles(repository.dir, { ".agents/signalbox.json": "{}" });

  expect(await findUnseen(clone, base)).toEqual([
    "Agents cannot see your edits to .agents/signalbox.json, .agents/preamble.md yet. Commit them to main and push.",
    "Agents cannot see 1 commit on your main until you push.",
  ]);
});

test("a change counts as merged after a merge, a rebase or a squash, and not when only a part of it is there", async () => {
  const { repository, clone } = await cloned({ "a.txt": "a\n" });
  const { dir, commit } = repository;
  async function changeOn(branch: string) {
    await git(dir, "switch", "-c", branch);
    await commit({ [`${branch}-1.txt`]: "1\n" });
    const tip = await commit({ [`${branch}-2.txt`]: "2\n" });
    await git(dir, "switch", "main");
    return tip;
  }
  const changes: string[] = [];
  for (const branch of ["merged", "rebased", "squashed", "part"]) changes.push(await changeOn(branch));
  async function verdicts() {
    const head = (await fetchBase(clone)).commit;
    return Promise.all([...changes, "0".repeat(40)].map((change) => isMerged(clone, head, change)));
  }
  expect(await verdicts()).toEqual([false, false, false, false, false]);

  await git(dir, "merge", "--no-ff", "--no-edit", "merged");
  await git(dir, "cherry-pick", "rebased~", "rebased", "part~");
  await git(dir, "merge", "--squash", "squashed");
  await commit({}, "Squash");
  await commit({ "squashed-1.txt": "edited since\n" });
  expect(await verdicts()).toEqual([true, true, true, false, false]);

  await git(dir, "switch", "--orphan", "afresh");
  await git(dir, "commit", "--allow-empty", "--message=Start again");
  await git(dir, "push", "--force", "origin", "HEAD:main");
  expect(await verdicts()).toEqual([false, false, false, false, false]);
});

test("a trial runs commands as a run would, and a push probe leaves nothing behind", async () => {
  const { repository, clone, base } = await cloned({ ".gitignore": ".env\n" });
  await writeFiles(repository.dir, { ".env": "KEY=copied-value\n" });
  const { env } = clone.checkout;
  const plan = { commit: base.commit, config: parseConfig('{"copy":".env"}'), secrets: createSecrets(env) };
  const result = await inTrialWorktree({ clone, env, sandboxed: false, hiddenPaths: [] }, base, plan, ({ run }) =>
    run("cat .env; echo $SOME_TOKEN; exit 2"),
  );
  expect(result).toEqual({ ok: false, exitCode: 2, output: "KEY=[masked]" });

  await probePush(clone, base);
  expect(await git(repository.origin, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  await git(repository.origin, "config", "receive.hideRefs", "refs/signalbox");
  await expect(probePush(clone, base)).rejects.toThrow(/git push failed/);
});
