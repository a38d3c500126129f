/** Installs from the registry that npm is set up for, through its cache. Nothing else leaves this machine. */
import { existsSync } from "node:fs";
import { cp, mkdir, readFile, realpath } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import { root } from "../../scripts/tools.ts";
import { eventually, type Machine, test } from "../cli/command.ts";
import { claudePath } from "../support/claude.ts";
import { startCloudflare } from "../support/cloudflare.ts";
import { createRepository, git, writeFiles } from "../support/repository.ts";
import { bash, report } from "../support/scripted-model.ts";

const TIMEOUT_MS = 900_000;
const adminToken = "an-admin-secret-for-an-installed-copy";

const npm = (cwd: string, ...args: string[]) =>
  execa("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], { cwd, env: { NODE_ENV: undefined } });

async function use(machine: Machine, program: string) {
  expect(await realpath(program)).toContain(machine.folder);
  const { dir, origin } = await createRepository(machine.folder);
  const signalbox = (...args: string[]) =>
    machine.signalbox(args, { program, cwd: dir, env: { SIGNALBOX_ADMIN_TOKEN: adminToken } });
  expect((await execa(program, ["--version"], { env: machine.env, extendEnv: false })).stdout).toBe(manifest.version);

  const url = await signalbox("serve", "--port", "0").printed(/running at (\S+)/);
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
  expect((await fetch(new URL(script, url))).headers.get("Content-Type")).toContain("javascript");

  const initialised = await signalbox(
    "init",
    "--yes",
    "--board",
    "shop",
    "--check",
    "test -s greeting.txt",
    "--claude",
    claudePath,
  );
  expect(initialised, initialised.all).toMatchObject({ exitCode: 0 });
  expect(await git(origin, "show", "main:.agents/programmer/SKILL.md")).not.toBe("");

  const api = createClient(routes, { url, token: adminToken });
  await api.updatePolicy({ slug: "shop", requireReview: false });
  machine.model.script("Greet", [bash("echo Hello > greeting.txt"), report("Greeted.")]);
  const { id } = await api.createTicket({ slug: "shop", title: "Greet", assignee: "programmer", status: "Todo" });
  const runner = signalbox("runner", "--claude", claudePath);
  await runner.printed(/the check on ticket[\s\S]*ended: succeeded/);
  await eventually(async () => expect((await api.getTicket({ slug: "shop", id })).status).toBe("Review"));
  expect(await git(origin, "show", "signalbox/1:greeting.txt")).toBe("Hello");
  runner.kill();
  expect(await runner).toMatchObject({ exitCode: 0 });
}

test("a tarball from npm pack installs, serves, initialises a repository, runs a job and deploys", {
  timeout: TIMEOUT_MS,
}, async ({ machine, onTestFinished }) => {
  await npm(root, "pack", "--pack-destination", machine.folder);
  const prefix = join(machine.folder, "global");
  await npm(machine.folder, "install", "--global", "--prefix", prefix, `./signalbox-${manifest.version}.tgz`);
  const program = join(prefix, "bin/signalbox");
  await use(machine, program);

  const cloud = await startCloudflare(join(machine.folder, "cloudflare"));
  onTestFinished(() => cloud.stop());
  const deployed = await machine.signalbox(["deploy", "--wait", "60"], { program, env: cloud.env });
  expect(deployed.stdout, deployed.all).toContain("https://signalbox.ada.workers.dev/sign-in#");
});

test("a git URL installs, serves, initialises a repository and runs a job", { timeout: TIMEOUT_MS }, async ({
  machine,
}) => {
  // The files as they are now, committed or not, and nothing that is built.
  const source = join(machine.folder, "source");
  await mkdir(source);
  const names = (await git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0");
  for (const name of names.filter((each) => each && existsSync(join(root, each))))
    await cp(join(root, name), join(source, name));
  await git(source, "init");
  await git(source, "add", "--all");
  await git(source, "commit", "--message", "Start");

  const project = join(machine.folder, "project");
  await writeFiles(project, { "package.json": "{}" });
  await npm(project, "install", `git+file://${source}`);
  await use(machine, join(project, "node_modules/.bin/signalbox"));
});

test("a global install straight from git, which npm would leave broken, is refused with the way that works", async ({
  machine,
}) => {
  // Without the dependencies, which npm would fetch before it comes to the script.
  const { dir } = await createRepository(machine.folder, {
    remote: false,
    files: {
      "package.json": JSON.stringify({ ...manifest, dependencies: {}, devDependencies: {} }),
      "cli/launcher.js": await readFile(join(root, "cli/launcher.js"), "utf8"),
      "scripts/prepare.js": await readFile(join(root, "scripts/prepare.js"), "utf8"),
    },
  });
  const installing = npm(
    machine.folder,
    "install",
    "--global",
    "--prefix",
    join(machine.folder, "global"),
    `git+file://${dir}`,
  );
  await expect(installing).rejects.toThrow(`npm install --global ./signalbox-${manifest.version}.tgz`);
});
