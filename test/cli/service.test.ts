import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findPython, findSystemdAnalyze } from "../../scripts/peers.ts";
import { claudePath } from "../support/claude.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { createRepository, writeFiles } from "../support/repository.ts";
import { say } from "../support/scripted-model.ts";
import { eventually, type Machine, readJson, stillRunning, test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

// biome-ignore lint/suspicious/noTemplateCurlyInString: systemd would take it for a variable.
const awkward = `50% %h "of" it's $HOME ${"${HOME}"} <a&b> é`;
const claudeToken = "sk-ant-oat01-made-up-for-the-scripted-model";
const quickly = ["--skip", "push", "sandbox", "guard", "worktree"];

/** A machine whose service manager is scripted, and whose paths hold every character that a unit or XML reads. */
async function setUp(machine: Machine, platform: "linux" | "darwin") {
  const [manager, tools, signalboxHome] = [
    join(machine.folder, "manager"),
    join(machine.folder, `tools ${awkward}`),
    join(machine.home, awkward),
  ];
  await Promise.all([mkdir(manager), mkdir(tools)]);
  for (const program of ["systemctl", "loginctl", "journalctl", "launchctl"]) {
    const script = `exec "${process.execPath}" "${import.meta.dirname}/service-manager.ts" "${manager}" ${program} "$@"`;
    await writeFile(join(manager, program), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  await writeFiles(manager, { "pose.cjs": `Object.defineProperty(process, "platform", { value: "${platform}" });` });
  const claude = join(tools, "claude");
  await symlink(claudePath, claude);
  const PATH = `${manager}:${tools}:${machine.env.PATH}`;
  const shell = { PATH, SIGNALBOX_HOME: signalboxHome, ANTHROPIC_API_KEY: undefined };

  const service = (args: string[], env = {}, input?: string) =>
    machine.signalbox(["service", ...args], {
      env: { ...shell, NODE_OPTIONS: `--require=${manager}/pose.cjs`, ...env },
      input,
    });
  onTestFinished(async () => void (await service(["uninstall"])));

  async function attach() {
    const slug = randomUUID();
    const { dir } = await createRepository(join(machine.folder, slug));
    const flags = ["--yes", "--board", slug, "--data", plane.dataFolder, "--no-subscription"];
    const { stdout } = await machine.signalbox(["init", ...flags], { cwd: dir, env: shell });
    const online = () =>
      eventually(async () => expect((await plane.api.listRunners({ slug })).items[0]?.state).toBe("online"));
    return { slug, dir, online, stdout };
  }
  const settings = join(signalboxHome, "service/settings.json");
  const calls = () => readFile(join(manager, "calls"), "utf8");
  return { manager, claude, PATH, signalboxHome, settings, service, attach, calls };
}

test("a systemd service is installed, tried from inside, upgraded and removed", async ({ machine }) => {
  const { service, attach, calls, settings, claude, PATH } = await setUp(machine, "linux");
  const unitFile = join(machine.home, ".config/systemd/user/signalbox.service");
  const first = await attach();
  machine.model.script("", [], say("Hello."));

  const shell = { SSH_AUTH_SOCK: "/run/user/1000/keyring/ssh", SENTRY_TOKEN: "for-a-profile", STRAY: "not-asked-for" };
  const flags = ["--ask-claude-token", "--env", "SENTRY_TOKEN", "--claude", claude, "--slots", "3", ...quickly];
  const installed = await service(["install", ...flags], shell, `${claudeToken}\r\n`);
  expect(installed, installed.all).toMatchObject({ exitCode: 0 });
  expect(installed.stdout).toMatch(/^ok +login +The model answered[\s\S]*doctor passes inside the service/m);
  await first.online();
  expect(await calls()).toMatch(/--user enable signalbox.service[\s\S]*enable-linger[\s\S]*restart signalbox-doctor/);

  const { variables } = await readJson(settings);
  expect(variables).toMatchObject({ PATH, HOME: machine.home, SSH_AUTH_SOCK: shell.SSH_AUTH_SOCK });
  expect(variables).toMatchObject({ CLAUDE_CODE_OAUTH_TOKEN: claudeToken, SENTRY_TOKEN: "for-a-profile" });
  expect(variables).not.toHaveProperty("STRAY");
  expect((await stat(settings)).mode & 0o777).toBe(0o600);
  const before = await service(["status", "--json"]);
  const { pid } = JSON.parse(before.stdout);
  const seen = [
    await readFile(unitFile, "utf8"),
    await calls(),
    installed.all,
    before.all,
    await stillRunning([{ pid }]),
  ];
  expect(seen.join()).not.toMatch(/sk-ant-|for-a-profile/);

  const second = await attach();
  expect(second.stdout).toContain("The service on this machine is its runner");
  await second.online();
  expect((await service(["logs"])).stdout).toContain(`${second.slug} Runner `);

  // From a shell that has none of the credentials.
  expect(await service(["install", "--no-doctor", "--unset", "SENTRY_TOKEN"])).toMatchObject({ exitCode: 0 });
  const { SENTRY_TOKEN: _, ...kept } = variables;
  expect(await readJson(settings)).toEqual({ claude, slots: 3, variables: kept });
  expect(await stillRunning([{ pid }])).toEqual([]);
  const upgraded = JSON.parse((await service(["status", "--json"])).stdout);
  expect(upgraded).toMatchObject({ state: "running", repositories: { length: 2 } });

  expect(await service(["uninstall"])).toMatchObject({ exitCode: 0 });
  expect(await stillRunning([upgraded])).toEqual([]);
  expect([unitFile, settings].filter(existsSync)).toEqual([]);
  expect(await service(["status"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("not installed") });
}, 240_000);

test.skipIf(!findSystemdAnalyze())("systemd itself reads the units as they were meant", async ({ machine }) => {
  const { service, attach, manager, claude, PATH, signalboxHome } = await setUp(machine, "linux");
  const name = `back\\slash ${awkward}`;
  await attach();
  expect(await service(["install", "--claude", claude, "--name", name, ...quickly, "login"])).toMatchObject({
    exitCode: 0,
  });

  const units = ["signalbox.service", "signalbox-doctor.service"].map((unit) => join(manager, unit));
  const verify = (more = {}) =>
    execa(findSystemdAnalyze(), ["verify", "--user", "--man=no", ...units], {
      env: { HOME: machine.home, XDG_RUNTIME_DIR: machine.folder, ...more },
      extendEnv: false,
      all: true,
    });
  expect((await verify()).all).toBe("");
  const parsed = (await verify({ SYSTEMD_LOG_LEVEL: "debug" })).stdout;
  for (const line of [
    `Environment: PATH=${PATH}`,
    `Environment: SIGNALBOX_HOME=${signalboxHome}`,
    "Restart: always",
    "KillMode: mixed",
    `StandardOutputFileToAppend: ${signalboxHome}/service/doctor.log`,
  ]) {
    expect(parsed).toContain(`${line}\n`);
  }
  // It prints the command for a shell, and turns `$$` into `$` only as it starts it.
  const command = /Command Line: (.* runner .*)/.exec(parsed)[1];
  const words = (await execa("sh", ["-c", `printf '%s\\n' ${command}`])).stdout.replaceAll("$$", "$").split("\n");
  expect(words.slice(-4)).toEqual(["runner", "--all", `--claude=${claude}`, `--name=${name}`]);
});

test.skipIf(!findPython())(
  "a launchd agent is installed, and doctor fails there on what only the terminal has",
  async ({ machine }) => {
    const { service, attach, manager, settings, PATH, signalboxHome } = await setUp(machine, "darwin");
    const { slug, dir, online } = await attach();
    // A remote that git knows only through a variable.
    const remote = (await execa("git", ["remote", "get-url", "origin"], { cwd: dir })).stdout;
    await execa("git", ["remote", "set-url", "origin", `${remote}.alias`], { cwd: dir });
    await plane.api.updateBoard({ slug, repository: null });
    const alias = {
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: `url.${remote}.insteadOf`,
      GIT_CONFIG_VALUE_0: `${remote}.alias`,
    };
    const shell = {
      ...alias,
      CLAUDE_CODE_OAUTH_TOKEN: claudeToken,
      SSH_AUTH_SOCK: "/private/tmp/com.apple.launchd.x1/Listeners",
    };

    const failed = await service(["install", ...quickly, "login"], shell);
    expect(failed, failed.all).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/^FAIL +fetch/m) });
    const mended = await service(
      ["install", ...Object.keys(alias).flatMap((name) => ["--env", name]), "--json", ...quickly, "login"],
      shell,
    );
    expect(JSON.parse(mended.stdout), mended.all).toMatchObject({
      manager: "launchd",
      state: "running",
      trials: [{ repository: dir, ok: true }],
    });
    await online();

    const agent = await readJson(join(manager, "signalbox.runner.json"));
    expect(agent).toMatchObject({ RunAtLoad: true, KeepAlive: true, ExitTimeOut: 120 });
    expect(agent.EnvironmentVariables).toEqual({ PATH, HOME: machine.home, SIGNALBOX_HOME: signalboxHome });
    expect((await readJson(settings)).variables.CLAUDE_CODE_OAUTH_TOKEN).toBe(claudeToken);
    expect((await service(["logs"])).stdout).toContain(`${slug} Runner `);
  },
  240_000,
);

test("what a service cannot do is said, and a refusal writes nothing", async ({ machine }) => {
  const { service, manager, settings } = await setUp(machine, "linux");
  const refusal = async (...given: Parameters<typeof service>) => {
    const { exitCode, stderr } = await service(...given);
    expect([exitCode, existsSync(settings)]).toEqual([1, false]);
    return stderr;
  };
  expect(await refusal(["install"], { SSH_AUTH_SOCK: "/a\nExecStartPre=/b" })).toContain("control character");
  expect(await refusal(["install", "--env", "MISSING"])).toContain("MISSING, which is not set");
  expect(await refusal(["install", "--ask-claude-token"], {}, "two\nlines")).toContain("one line");

  await writeFiles(manager, { strict: "" });
  const shell = {
    SSH_AUTH_SOCK: "/tmp/ssh-XXXXab/agent.42",
    ANTHROPIC_API_KEY: "made-up",
    CLAUDE_CODE_OAUTH_TOKEN: claudeToken,
  };
  const { warnings } = JSON.parse((await service(["install", "--json"], shell)).stdout);
  expect(warnings.join("\n")).toMatch(
    /ends with this login.*\n.*is billed.*\n.*sudo loginctl enable-linger.*\nNo repository/,
  );

  await service(["uninstall"]);
  await writeFiles(manager, { absent: "" });
  expect(await refusal(["install"])).toMatch(/No medium found\nA service needs your own systemd/);
});
