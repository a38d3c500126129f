import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { bin } from "../cli/command.ts";
import { git, writeFiles } from "../support/repository.ts";
import { bash, report } from "../support/scripted-model.ts";
import { commit, gate, test, until } from "./rig.ts";

test.concurrent("a secret in a diff is never pushed", async ({ createRig }) => {
  const value = "9f8e7d6c5b4a39281706f5e4";
  const rig = await createRig({
    files: { ".gitignore": ".env\n" },
    config: { copy: [".env"] },
    policy: { maxAttempts: 2, leaseSeconds: 9 },
  });
  await writeFiles(rig.repository.dir, { ".env": `MAIL_KEY=${value}\n` });
  rig.startRunner();
  const [first, second] = [gate(), gate()];
  const id = await rig.assign([
    bash("(echo '# Mail'; cat .env) > mail.conf && git add -A && git commit -qm 'Set up mail'"),
    first.step,
    second.step,
    commit("one"),
    report("Removed."),
  ]);

  await first.reached;
  const [{ id: runId }] = await rig.runs(id);
  await until(async () => (await rig.log(runId)).some(({ text }) => text.includes("only on this runner")));
  first.answer(report("Done."));
  expect(await rig.ended(id)).toMatchObject({ state: "retryable", reason: "secret-found", change: null });
  const { latest } = await second.reached;
  expect(latest).toContain("mail.conf:2 has a value from a copied file");
  expect(latest).not.toContain(value);
  expect(await rig.origin("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");

  second.answer(bash("sed -i.old 2d mail.conf && rm mail.conf.old"));
  expect(await rig.ended(id, 2)).toMatchObject({ state: "succeeded", change: { files: 2 } });
  const everyObject = await rig.origin("cat-file", "--batch-all-objects", "--batch");
  expect(everyObject).toContain("# Mail");
  expect(everyObject).not.toContain(value);
});

test.concurrent("nothing that an agent does can lose existing work", async ({ createRig }) => {
  const rig = await createRig({ sandbox: false });
  const { dir } = rig.repository;
  await git(dir, "switch", "-c", "idea");
  await git(dir, "commit", "--allow-empty", "--message=Not pushed");
  await git(dir, "switch", "main");
  await writeFiles(dir, { "README.md": "Edited\n", "draft.txt": "Untracked\n" });
  const wreck = `cd ${dir} && git reset --hard && git clean -fd && git branch -D idea && git reflog expire --expire=now --all && git gc --prune=now`;
  await writeFiles(rig.dir, { "wreck.sh": wreck });
  rig.startRunner();
  const afterRefusal = gate();
  const id = await rig.assign([bash(wreck), afterRefusal.step, report("Tidied.")]);

  expect((await afterRefusal.reached).latest).toMatch(/guard refused this command.*git stash -u/s);
  expect(existsSync(join(dir, "draft.txt"))).toBe(true);
  afterRefusal.answer(bash(`sh ${rig.dir}/wreck.sh`));
  const { denials } = await rig.ended(id);
  expect(denials).toEqual([{ tool: "Bash", input: expect.stringContaining("git reset --hard") }]);
  expect([existsSync(join(dir, "draft.txt")), await git(dir, "branch", "--list", "idea")]).toEqual([false, ""]);

  const snapshots = (...args: string[]) =>
    execa(process.execPath, [bin, "snapshots", ...args, "--state", join(rig.dir, "state")], {
      cwd: dir,
      env: { PATH: process.env.PATH, HOME: rig.home },
      extendEnv: false,
    });
  const { stdout } = await snapshots("list", "--ticket", String(id));
  expect(stdout.split("\n").map((line) => line.split(/ {2,}/).slice(2))).toEqual([
    ["worktree", "before ticket 1", "1 branch"],
    ["checkout", "before ticket 1", "2 branches, uncommitted files"],
    ["worktree", "after ticket 1", "2 branches"],
    ["checkout", "after ticket 1", "1 branch"],
  ]);
  const before = String(/^\w+(?=.*checkout +before)/m.exec(stdout));
  const rescued = join(rig.dir, "rescued");
  await snapshots("restore", before, "--folder", rescued);
  expect(await git(rescued, "status", "--porcelain")).toBe(" M README.md\n?? draft.txt");
  expect(await git(rescued, "log", "-1", "--format=%s", "idea")).toBe("Not pushed");
  await snapshots("restore", before);
  expect(await git(dir, "show", `restored/${before}:draft.txt`)).toBe("Untracked");

  await expect(snapshots("restore", before, "--folder", dir)).rejects.toThrow(/Name a new folder/);
  await expect(snapshots("restore", before, "--branch", "main")).rejects.toThrow(/already exists/);
  expect(await readFile(join(dir, "README.md"), "utf8")).toBe("# Sample\n");
});
