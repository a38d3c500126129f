import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect } from "vitest";
import { claudePath } from "../support/claude.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { createRepository, git, writeFiles } from "../support/repository.ts";
import { bash, report } from "../support/scripted-model.ts";
import { eventually, type Machine, readJson, test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

async function setUp(machine: Machine, files?: Record<string, string>) {
  const repository = await createRepository(machine.folder, { files });
  const init = (flags: string[] = [], env = {}) =>
    machine.signalbox(["init", "--yes", "--data", plane.dataFolder, "--claude", claudePath, ...flags], {
      cwd: repository.dir,
      env,
    });
  async function saved() {
    const folder = join(machine.home, ".signalbox/repositories");
    const [name] = await readdir(folder);
    return { path: join(folder, name), ...(await readJson(join(folder, name))) };
  }
  return { ...machine, ...repository, init, saved };
}

test("a repository with dependencies and an ignored .env goes from init to a pushed branch on the defaults", async ({
  machine,
}) => {
  const { dir, origin, commit, env, model, signalbox, init, saved } = await setUp(machine, {
    ".gitignore": ".env\nnode_modules\n",
    ".env": "SHOP_KEY=a-value-that-stays-here\n",
    "package.json": JSON.stringify({
      scripts: { test: "node --env-file=.env check.js" },
      dependencies: { greet: "file:vendor/greet" },
    }),
    "vendor/greet/package.json": JSON.stringify({ name: "greet", version: "1.0.0" }),
    "vendor/greet/index.js": 'module.exports = "hello";',
    "check.js": 'console.log(require("greet"), process.env.SHOP_KEY.length);',
  });
  await execa("npm", ["install", "--package-lock-only"], { cwd: dir, env, extendEnv: false });
  await commit({});

  expect(await init()).toMatchObject({ exitCode: 0 });
  expect(JSON.parse(await git(origin, "show", "main:.agents/signalbox.json"))).toEqual({
    setup: "npm ci",
    checks: ["npm test"],
    copy: [".env"],
    allowedDomains: ["registry.npmjs.org"],
  });
  const { path, board: slug, token } = await saved();
  expect((await stat(path)).mode & 0o777).toBe(0o600);
  expect(await plane.apiFor(token).getMe({})).toMatchObject({ role: "runner", board: slug });

  model.script("Record the check", [
    bash("npm test --silent > result.txt && git add result.txt && git commit -m 'Record the check'"),
    report("Recorded."),
  ]);
  await plane.api.updatePolicy({ slug, requireReview: false });
  const runner = signalbox(["runner", "--claude", claudePath], { cwd: dir });
  const { id } = await plane.api.createTicket({
    slug,
    title: "Record the check",
    status: "Todo",
    assignee: "programmer",
  });
  const evidence = async () => (await plane.api.listChanges({ slug })).items[0].evidence;
  await eventually(async () => expect(await evidence()).not.toBeNull());
  expect((await evidence())?.checks).toMatchObject([{ command: "npm test", exitCode: 0 }]);

  expect((await plane.api.getTicket({ slug, id })).status).toBe("Review");
  expect(await git(origin, "show", `signalbox/${id}:result.txt`)).toBe("hello 23");
  expect(await git(origin, "diff", "--name-only", "main", `signalbox/${id}`)).toBe("result.txt");
  runner.kill("SIGINT");
  expect((await runner).exitCode).toBe(0);
});

test("init keeps a person's files and staged work, and a second run changes nothing", async ({ machine }) => {
  const { dir, origin, init, saved } = await setUp(machine, { ".agents/preamble.md": "Mine.\n" });
  await writeFiles(dir, { "draft.txt": "not ready" });
  await git(dir, "add", "draft.txt");
  const state = async () => ({
    head: await git(origin, "rev-parse", "main"),
    status: await git(dir, "status", "--short"),
    attachment: await saved(),
    boards: await plane.api.listBoards({}),
    tokens: (await plane.api.listTokens({})).items.length,
  });

  expect(await init()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Kept .agents/preamble.md") });
  const first = await state();
  expect(first.status).toBe("A  draft.txt");
  expect(await git(origin, "show", "main:.agents/preamble.md")).toBe("Mine.");
  expect(await git(origin, "ls-tree", "-r", "--name-only", "main")).toMatch(
    /programmer\/SKILL.md.*reviewer\/SKILL.md/s,
  );

  expect(await init()).toMatchObject({ exitCode: 0 });
  expect(await state()).toEqual(first);
});

test("init pushes the instructions to a remote that has only the config", async ({ machine }) => {
  const { origin, init } = await setUp(machine, { ".agents/signalbox.json": "{}" });
  expect((await init(["--no-push"])).stdout).toMatch(/built-in instructions.*Push main\./s);
  expect((await init()).stdout).toContain("Pushed to main");
  expect(await git(origin, "ls-tree", "-r", "--name-only", "main")).toContain(".agents/programmer/SKILL.md");
});

test("init says what is left when .agents/ is not on the default branch, and pushes nothing else of the user's", async ({
  machine,
}) => {
  const { dir, origin, init } = await setUp(machine);
  const start = await git(origin, "rev-parse", "main");

  expect((await init(["--no-commit"])).stdout).toContain("Commit .agents/, and get it onto main");
  expect(await git(dir, "rev-parse", "HEAD")).toBe(start);
  expect((await init(["--no-push"])).stdout).toContain("Push main.");

  await writeFiles(origin, { "hooks/pre-receive": "#!/bin/sh\necho main is protected\nexit 1\n" });
  await chmod(join(origin, "hooks/pre-receive"), 0o755);
  expect(await init()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/main is protected.*pull request/s),
  });
  await chmod(join(origin, "hooks/pre-receive"), 0o644);

  await writeFiles(dir, { "private.txt": "not ready" });
  await git(dir, "add", "private.txt");
  await git(dir, "commit", "--message", "Work in progress");
  expect((await init()).stdout).toContain("other commits of yours");
  expect(await git(origin, "rev-parse", "main")).toBe(start);
});

test("in a plain folder init makes a repository that leaves .env out, but only once it has found Signalbox", async ({
  machine,
}) => {
  const { folder, signalbox } = machine;
  const cwd = join(folder, "plain");
  await writeFiles(cwd, { "index.js": "", ".env": "KEY=value" });
  const init = (env = {}) => signalbox(["init", "--yes", "--claude", claudePath], { cwd, env });

  expect(await init()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Found no Signalbox") });
  expect(existsSync(join(cwd, ".git"))).toBe(false);

  const pasted = { SIGNALBOX_URL: ` ${plane.url}/boards/ `, SIGNALBOX_TOKEN: `${plane.adminToken}\r\n` };
  expect(await init(pasted)).toMatchObject({ exitCode: 0, stdout: expect.not.stringContaining("Until it is there") });
  expect((await git(cwd, "ls-files")).split("\n")).toEqual(
    expect.arrayContaining(["index.js", ".agents/signalbox.json"]),
  );
  expect(await git(cwd, "ls-files", ".env")).toBe("");
  expect((await readJson(join(cwd, ".agents/signalbox.json"))).copy).toEqual([".env"]);
  expect(await readFile(join(cwd, ".env"), "utf8")).toBe("KEY=value");
});

test("init lifts the dollar limit for a subscription, and not for an API key", async ({ machine }) => {
  const { init, saved } = await setUp(machine);
  await init();
  const { board: slug } = await saved();
  expect(await plane.api.getPolicy({ slug })).toMatchObject({
    billing: "api",
    dailyBudgetUsd: 50,
    maxConcurrentRuns: 2,
  });

  const { stdout } = await init([], { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "a-made-up-login" });
  expect(stdout).toContain("API equivalent");
  expect(await plane.api.getPolicy({ slug })).toMatchObject({
    billing: "subscription",
    dailyBudgetUsd: null,
    maxConcurrentRuns: 1,
  });
});

test("init refuses another repository's board, and will not guess at answers without a terminal", async ({
  machine,
}) => {
  const { dir, init, signalbox } = await setUp(machine);
  const { slug } = await plane.api.createBoard({ name: randomUUID(), repository: "example.com/shop/other" });

  expect(await init(["--board", slug])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(
      /is for example.com\/shop\/other, and \S+checkout is a local repository whose first commit is \w{10}\./,
    ),
  });
  expect(await signalbox(["init"], { cwd: dir })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("--yes"),
  });
  expect(existsSync(join(dir, ".agents"))).toBe(false);
});

test("a login is enough for init, which moves a repository only when told, and scripts outlast it", async ({
  machine,
}) => {
  const { dir, home, signalbox, saved } = await setUp(machine);
  const run = (...args: string[]) => signalbox(args, { cwd: dir });
  const init = (slug: string) => run("init", "--yes", "--no-subscription", "--board", slug);
  const saveLogins = (...logins: object[]) =>
    writeFiles(home, { ".signalbox/logins/logins.json": JSON.stringify(logins) });
  const here = { url: plane.url, token: plane.adminToken };
  const elsewhere = { url: "http://127.0.0.1:1", token: "sbs_elsewhere" };
  const slug = randomUUID();

  await saveLogins(here);
  expect((await init(randomUUID())).exitCode).toBe(0);
  await saveLogins(elsewhere, here);
  expect(await init(slug)).toMatchObject({
    exitCode: 0,
    all: expect.stringContaining(`SIGNALBOX_URL=${elsewhere.url}`),
  });
  expect(await saved()).toMatchObject({ url: plane.url, board: slug, token: expect.stringMatching(/^sbt_/) });

  await saveLogins({ ...here, token: "sbs_expired" });
  expect((await run("ticket", "list")).stderr).toContain("This login has expired");
  await run("tile", "set", "disk", "--number", "71", "--state", "amber");
  expect((await plane.api.listTiles({ slug })).items).toMatchObject([{ name: "disk", number: 71 }]);

  await saveLogins();
  expect((await run("halt")).stderr).toContain(`only a runner's. Run \`signalbox login ${plane.url}\``);
});

test("a runner needs only an address and a token, and ends with an error when the token is revoked", async ({
  machine,
}) => {
  const { dir, signalbox } = await setUp(machine);
  const { slug } = await plane.api.createBoard({ name: randomUUID() });
  const { id, token } = await plane.api.createToken({ name: "night", role: "runner", board: slug });
  const start = (env: Record<string, string>) =>
    signalbox(["runner", "--claude", claudePath, "--name", "night-shift", "--slots", "3"], { cwd: dir, env });

  expect(await start({})).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("attached to no board") });
  expect(await start({ SIGNALBOX_URL: "signalbox", SIGNALBOX_TOKEN: token })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("SIGNALBOX_URL must be an address"),
  });

  const runner = start({ SIGNALBOX_URL: plane.url, SIGNALBOX_TOKEN: token });
  await eventually(async () =>
    expect((await plane.api.listRunners({ slug })).items).toMatchObject([
      { name: "night-shift", details: { slots: 3 } },
    ]),
  );
  await plane.api.revokeToken({ id });
  expect(await runner).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("token") });
});
