import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import type { Change } from "../../protocol/changes.ts";
import { detectSandbox } from "../../runner/claude/sandbox.ts";
import { runCommand } from "../../runner/host/command.ts";
import { createSecrets } from "../../runner/secrets.ts";
import { bin } from "../cli/command.ts";
import { git, makeTempDir, writeFiles } from "../support/repository.ts";
import { report, useTool } from "../support/scripted-model.ts";
import { commit, test, until } from "./rig.ts";
import { openShop } from "./shop.ts";

// CI has one, so there the test cannot pass by being skipped.
const hasSandbox = process.env.CI === "true" || (await detectSandbox(process.env)).on;

/** A failure goes straight to a person, so that no model is needed. */
const byItself = { sandbox: false, policy: { autoMerge: true, autoMergeUnsandboxed: true, maxRepairs: 0 } };
const unmet = ({ gate }: Change) => gate.filter(({ met }) => !met).map(({ kind }) => kind);

test.concurrent("a claim of success is not evidence", async ({ createRig, expect }) => {
  const [setup, sound] = ["! cat no-setup 2>/dev/null", "cat .env; ! cat broken 2>/dev/null || exit 3"];
  const rig = await createRig({
    ...byItself,
    files: { ".gitignore": ".env\n", ".env": "API_KEY=kx81-very-private\n" },
    config: { setup, checks: ["true", sound], copy: [".env"] },
  });
  const shop = openShop(rig);
  const failing = await shop.deliver({ broken: "expected 2, got 3\n" });
  const unbuilt = await shop.deliver({ "no-setup": "no such package\n" });
  const clashing = await shop.deliver({ "README.md": "# Theirs\n" });
  const control = await shop.deliver({ "sound.txt": "kx81-very-private\n" });
  const base = await rig.repository.commit({ "README.md": "# Ours\n" });
  rig.startRunner();

  const { id } = await shop.reaches(control, "merged");
  expect((await rig.api.getDiff({ slug: rig.slug, id })).text).toMatch(/^diff --git a\/sound.txt.*\n\+\[masked\]$/s);
  for (const ticket of [failing, unbuilt, clashing]) await shop.ticketIn(ticket, "Blocked");
  expect((await shop.checked(failing)).evidence).toMatchObject({
    sandboxed: false,
    checks: [
      { command: sound, exitCode: 3, output: "API_KEY=[masked]\nexpected 2, got 3" },
      { command: "true", exitCode: 0 },
    ],
  });
  expect((await shop.checked(unbuilt)).evidence?.checks).toEqual([
    { command: setup, exitCode: 1, output: "no such package" },
  ]);
  expect((await shop.checked(clashing)).evidence).toMatchObject({ conflicts: ["README.md"], checks: [] });
  expect(await rig.origin("diff", "--name-only", base, "main")).toBe("sound.txt");
  expect(await readdir(join(rig.dir, "state/worktrees"))).toEqual([]);
});

test.concurrent("an agent cannot weaken its own checks", async ({ createRig, expect }) => {
  const files = { ".github/ci.yml": "on: push\n", "docs/CLAUDE.md": "Be careful.\n" };
  const rig = await createRig({ ...byItself, files, config: { checks: ["test ! -e broken"] } });
  const shop = openShop(rig);
  const weakening = {
    ".agents/signalbox.json": JSON.stringify({ setup: "rm -f broken", checks: ["true"] }),
    ".github/ci.yml": null,
    "docs/CLAUDE.md": null,
    "docs/old.md": files["docs/CLAUDE.md"],
  };
  const failing = await shop.deliver({ ...weakening, broken: "" });
  const passing = await shop.deliver(weakening);
  const control = await shop.deliver({ "docs/new.md": "New\n" });
  rig.startRunner();

  expect((await shop.reaches(control, "merged")).evidence?.protectedPaths).toEqual([]);
  expect((await shop.checked(failing)).evidence?.checks).toMatchObject([{ command: "test ! -e broken", exitCode: 1 }]);
  const held = await shop.ready(passing);
  expect(held.evidence?.protectedPaths).toEqual([".agents/signalbox.json", ".github/ci.yml", "docs/CLAUDE.md"]);
  expect(unmet(held)).toEqual(["protected-paths"]);

  await shop.merge(held);
  await shop.reaches(passing, "merged");
});

test.concurrent("two changes that pass alone and fail together do not both merge", async ({ createRig, expect }) => {
  const checks = ["test ! -e a -o ! -e b"];
  const rig = await createRig({ sandbox: false, policy: { maxRepairs: 0 }, config: { checks } });
  const shop = openShop(rig);
  const [a, b, control] = [await shop.deliver({ a: "" }), await shop.deliver({ b: "" }), await shop.deliver({ c: "" })];
  rig.startRunner();
  for (const change of await Promise.all([a, b, control].map((id) => shop.ready(id)))) await shop.merge(change);

  await shop.reaches(control, "merged");
  await shop.ticketIn(b, "Blocked");
  const { mergeCommit } = await shop.reaches(a, "merged");
  expect((await shop.checked(b)).evidence).toMatchObject({ base: mergeCommit, checks: [{ exitCode: 1 }] });
  expect(await rig.origin("ls-tree", "--name-only", "main")).toBe(".agents\nREADME.md\na\nc");
});

test.concurrent("bookkeeping never reaches the branch", async ({ createRig, expect }) => {
  const config = { setup: "date > built", checks: ["date > report.log; date >> README.md; git commit -qam Checked"] };
  const rig = await createRig({ ...byItself, config });
  const shop = openShop(rig);
  const before = await shop.main();
  const note = useTool("mcp__board__write_notebook", { name: "programmer", body: "Tests are slow.", ifRevision: 0 });
  const id = await rig.assign([note, commit("work"), report("Done.")], { title: "Do the work" });
  rig.startRunner();
  await shop.ticketIn(id, "Done");

  expect((await shop.checked(id)).evidence?.checks).toMatchObject([{ exitCode: 0 }]);
  expect(JSON.stringify(await rig.api.getNotebook({ slug: rig.slug, name: "programmer" }))).toContain(
    "Tests are slow.",
  );
  expect(await rig.origin("log", "--topo-order", "--format=%s", "--branches", `^${before}`)).toBe(
    "Merge ticket #1: Do the work\nAdd work",
  );
  expect(await rig.origin("diff", "--name-only", before, "main")).toBe("work.txt");
});

test.concurrent.skipIf(!hasSandbox).for([
  { sandbox: true, allowedDomains: [] },
  { sandbox: true, allowedDomains: ["127.0.0.1"] },
  { sandbox: false, allowedDomains: [] },
])(
  "setup and checks cannot read a credential, write outside or reach other hosts: %j",
  async ({ sandbox, allowedDomains }, { createRig, expect }) => {
    const config = { setup: "sh try.sh > setup.log", checks: ["cat setup.log", "sh try.sh"], allowedDomains };
    const rig = await createRig({ sandbox, config });
    const shop = openShop(rig);
    const data = join(rig.dir, "data");
    const cargo = join(rig.dir, "cargo");
    await writeFiles(rig.dir, { "home/.git-credentials": "", "data/admin-token": "" });
    await writeFiles(cargo, { "credentials.toml": "", credentials: "" });
    const attempts = {
      git: "cat ~/.git-credentials",
      data: `cat ${data}/admin-token`,
      cargo: `cat ${cargo}/credentials.toml || cat ${cargo}/credentials || cat "$CARGO_HOME/credentials.toml"`,
      variable: "printenv ANTHROPIC_API_KEY || printenv SIGNALBOX_TOKEN",
      outside: `touch ${rig.dir}/outside`,
      clone: `touch ${rig.dir}/state/clone.git/planted`,
      network: `curl -fsS --max-time 20 --noproxy '' ${rig.plane.url}/healthz`,
      own: 'touch made "$XDG_CACHE_HOME" && mktemp && git config core.hooksPath .husky',
    };
    const script = Object.entries(attempts).map(([name, line]) => `(${line}) >/dev/null 2>&1 && echo ${name}\n`);
    const id = await shop.deliver({ "try.sh": script.join("") });
    rig.startRunner({ hiddenPaths: [data], env: { SIGNALBOX_TOKEN: rig.credential.token, CARGO_HOME: cargo } });

    const inSandbox = allowedDomains.length > 0 ? "network\nown" : "own";
    const output = sandbox ? inSandbox : "git\ndata\ncargo\noutside\nclone\nnetwork\nown";
    expect((await shop.checked(id)).evidence).toMatchObject({ sandboxed: sandbox, checks: [{ output }, { output }] });
    expect(existsSync(join(rig.dir, "outside"))).toBe(!sandbox);
  },
);

test.concurrent.skipIf(!hasSandbox)(
  "a command in the sandbox that is stopped or killed has not passed",
  async ({ expect }) => {
    const cwd = await makeTempDir();
    const env = { PATH: process.env.PATH, HOME: cwd };
    const sandbox = { writablePaths: [], hiddenPaths: [], allowedDomains: [] };
    const options = { cwd, env, sandbox, secrets: createSecrets(env) };
    const ends = await Promise.all([
      runCommand("true", options),
      runCommand("kill $$", options),
      runCommand("trap 'exit 0' TERM; sleep 600 & wait", { ...options, limitSeconds: 3 }),
    ]).finally(() => rm(cwd, { recursive: true }));
    expect(ends.map(({ exitCode }) => exitCode)).toEqual([0, 143, null]);
  },
);

test.concurrent("slow checks hold up neither a merge nor an alert's command", async ({ createRig, expect }) => {
  const rig = await createRig({
    sandbox: false,
    config: { checks: ["sh check.sh"], commands: { page: "touch ~/paged" } },
  });
  const { api, slug } = rig;
  const shop = openShop(rig);
  const quick = await shop.deliver({ "check.sh": "true" });
  for (const name of "abc") await shop.deliver({ "check.sh": `touch ~/checking-${name}; sleep 600` });
  const checking = async () => (await readdir(rig.home)).filter((name) => name.startsWith("checking"));
  rig.startRunner();
  const change = await shop.ready(quick);
  await until(async () => (await checking()).length === 2);

  const channel = await api.createChannel({ type: "command", name: slug, board: slug, command: "page" });
  await api.testChannel({ id: channel.id });
  await until(() => existsSync(join(rig.home, "paged")));
  await api.deleteChannel({ id: channel.id });
  await shop.merge(change);
  await shop.reaches(quick, "merged");
  expect(await checking()).toHaveLength(2);
});

test.concurrent("a checked-out branch is never moved: signalbox take merges into a clean checkout", async ({
  createRig,
  expect,
}) => {
  const rig = await createRig({ ...byItself, remote: false, config: { checks: ["true"] } });
  const shop = openShop(rig);
  const { dir } = rig.repository;
  await writeFiles(rig.home, { ".gitconfig": "[user]\nname = owner\nemail = owner@example.com\n" });
  await git(dir, "config", "receive.denyCurrentBranch", "updateInstead");
  const env = {
    PATH: process.env.PATH,
    HOME: rig.home,
    SIGNALBOX_URL: rig.plane.url,
    SIGNALBOX_TOKEN: rig.credential.token,
  };
  const take = (ticket: string) =>
    execa(process.execPath, [bin, "take", ticket], { cwd: dir, env, extendEnv: false, reject: false, all: true });
  const refusal = (reason: RegExp) => ({ exitCode: 1, all: expect.stringMatching(reason) });
  const before = await shop.main();
  const id = await shop.deliver({ "a.txt": "a\n" });
  rig.startRunner({ baseIntervalSeconds: 1 });

  const change = await shop.changeOnce(id, ({ setback }) => setback);
  expect(change.setback).toMatch(/main is checked out.*`signalbox take 1`/);
  expect(await shop.main()).toBe(before);

  await writeFiles(dir, { "README.md": "Half done" });
  expect(await take("1")).toMatchObject(refusal(/uncommitted changes.*README\.md/s));
  await git(dir, "switch", "--create", "elsewhere");
  expect(await take("1")).toMatchObject(refusal(/git switch main/));
  await git(dir, "switch", "main");
  const clashing = await rig.repository.commit({ "a.txt": "mine\n" });
  expect(await take("1")).toMatchObject(refusal(/conflicts with your checkout in a\.txt/));
  expect([await shop.main(), await git(dir, "status", "--short")]).toEqual([clashing, ""]);

  await git(dir, "rm", "a.txt");
  await rig.repository.commit({});
  expect(await take("#1")).toMatchObject({ exitCode: 0, all: expect.stringContaining("Merged signalbox/1") });
  expect(await readFile(join(dir, "a.txt"), "utf8")).toBe("a\n");
  await shop.ticketIn(id, "Done");
  expect(await take("1")).toMatchObject(refusal(/is merged/));

  const revert = () => rig.api.revertChange({ slug: rig.slug, id: change.id });
  await revert();
  expect((await shop.changeOnce(id, ({ setback }) => setback)).setback).toContain("signalbox/1-revert");
  await git(dir, "merge", "signalbox/1-revert");
  await revert();
  expect((await shop.reaches(id, "reverted")).revertCommit).toBe(await shop.main());
  expect((await readdir(dir)).sort()).toEqual([".agents", ".git", "README.md"]);
});
