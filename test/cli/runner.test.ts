import { randomUUID } from "node:crypto";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { claudePath } from "../support/claude.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { createRepository, git, writeFiles } from "../support/repository.ts";
import { report, useTool, write } from "../support/scripted-model.ts";
import { descendantsOf, eventually, type Machine, test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

async function attach(machine: Machine) {
  const slug = randomUUID();
  const repository = await createRepository(join(machine.folder, slug));
  const init = () =>
    machine.signalbox(["init", "--yes", "--board", slug, "--data", plane.dataFolder, "--no-subscription"], {
      cwd: repository.dir,
    });
  await init();
  return { ...repository, slug, init };
}

const working = (slug: string) => new RegExp(`${slug} Runner \\S+ works on the board`);

/** Node then notes every module that it loads, by import or by require. */
const noteModules = `
  const { appendFileSync } = require("node:fs");
  require("node:module").registerHooks({
    load(url, context, next) {
      appendFileSync(__dirname + "/modules", url + "\\n");
      return next(url, context);
    },
  });`;

test("one process serves every repository, whatever befalls one, and loads nothing of miniflare or wrangler", async ({
  machine,
}) => {
  const home = join(machine.home, ".signalbox");
  const broken = await attach(machine);
  const { items: tokens } = await plane.api.listTokens({});
  await plane.api.revokeToken({ id: tokens.find(({ board }) => board === broken.slug).id });
  await writeFiles(home, {
    "repositories/damaged.json": "{",
    "runners/another/worktrees/1/.env": "ANOTHER=its-own-business\n",
  });
  await writeFiles(machine.folder, { "note.cjs": noteModules });

  const env = { NODE_OPTIONS: `--require=${machine.folder}/note.cjs` };
  const runner = machine.signalbox(["runner", "--all", "--claude", claudePath], { env });
  await runner.printed(new RegExp(`${broken.slug} error: .*refused the runner's token`));
  await runner.printed(/damaged\.json is damaged/);
  await rm(join(home, "repositories/damaged.json"));

  const { slug, origin } = await attach(machine);
  await plane.api.updatePolicy({ slug, requireReview: false });
  const peek = useTool("Read", { file_path: join(home, "runners/another/worktrees/1/.env") });
  machine.model.script("Greet", [peek, write("greeting.txt", "Hello\n"), report("Greeted.")]);
  const { id } = await plane.api.createTicket({ slug, title: "Greet", assignee: "programmer", status: "Todo" });
  await eventually(async () => expect((await plane.api.getTicket({ slug, id })).status).toBe("Review"));
  expect(await git(origin, "show", "signalbox/1:greeting.txt")).toBe("Hello");
  await runner.printed(new RegExp(`${slug} Run \\S+ ended: succeeded`));
  expect(machine.model.requests[1].latest).toMatch(/denied/i);

  await broken.init();
  await runner.printed(working(broken.slug));
  for (const name of await readdir(join(home, "repositories"))) await rm(join(home, "repositories", name));
  await runner.printed(new RegExp(`${slug} The runner for \\S+ has stopped`));

  expect((await descendantsOf(runner.pid)).filter(({ command }) => command.includes("workerd"))).toEqual([]);
  runner.kill();
  expect(await runner).toMatchObject({ exitCode: 0 });
  const modules = await readFile(join(machine.folder, "modules"), "utf8");
  expect(modules).toContain("/dist/cli/runner-");
  expect(modules).not.toContain("/node_modules/");
  const bundled = modules.split("\n").filter((url) => url.includes("/dist/cli/"));
  const code = await Promise.all(bundled.map((url) => readFile(new URL(url), "utf8")));
  expect(code.join("\n")).not.toContain("MiniflareCoreError");
}, 240_000);

test("--repo can be repeated, and what names one board is then refused", async ({ machine }) => {
  const [one, two, unnamed] = await Promise.all([attach(machine), attach(machine), attach(machine)]);
  const command = ["runner", "--claude", claudePath, "--repo", one.dir, "--repo", two.dir, "--repo", "missing"];
  const refusals = await Promise.all([
    machine.signalbox([...command, "--state", "state"]),
    machine.signalbox(command, { env: { SIGNALBOX_TOKEN: plane.adminToken } }),
  ]);
  expect(refusals).toMatchObject(
    ["--state", "SIGNALBOX_TOKEN"].map((name) => ({
      exitCode: 1,
      stderr: expect.stringContaining(`${name} is for a runner of one`),
    })),
  );

  const runner = machine.signalbox([...command, "--slots", "3"]);
  for (const { slug } of [one, two]) {
    await runner.printed(working(slug));
    expect((await plane.api.listRunners({ slug })).items).toMatchObject([{ details: { slots: 3 } }]);
  }
  runner.kill();
  expect(await runner).toMatchObject({ exitCode: 0, all: expect.stringContaining("missing is attached to no board") });
  expect((await runner).all).not.toContain(unnamed.slug);
});

test("a runner that has only a token waits out an outage at its start", async ({ machine }) => {
  const slug = randomUUID();
  const { dir } = await createRepository(machine.folder);
  await plane.api.createBoard({ name: slug });
  const { token } = await plane.api.createToken({ name: "runner", role: "runner", board: slug });
  const env = { SIGNALBOX_URL: plane.url, SIGNALBOX_TOKEN: token };

  let runner: ReturnType<Machine["signalbox"]>;
  await plane.restart(() => {
    runner = machine.signalbox(["runner", "--claude", claudePath], { cwd: dir, env });
    return runner.printed(/does not answer/);
  });
  expect(await runner.printed(/works on the board "(.*)"/)).toBe(slug);
});
