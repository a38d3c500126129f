import { randomUUID } from "node:crypto";
import { chmod, mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect } from "vitest";
import { detectSandbox } from "../../runner/claude/sandbox.ts";
import { claudePath } from "../support/claude.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { createRepository, git, writeFiles } from "../support/repository.ts";
import { apiError, hang, say } from "../support/scripted-model.ts";
import { eventually, type Machine, test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

// On a host without a sandbox, its check has no control; CI has one.
const hasSandbox = process.env.CI === "true" || (await detectSandbox(process.env)).on;

const config = (changes = {}) => ({
  ".agents/signalbox.json": JSON.stringify({
    setup: "cp .env built",
    checks: ["test -s built"],
    copy: [".env"],
    ...changes,
  }),
});

async function healthy(machine: Machine) {
  const repository = await createRepository(machine.folder, {
    files: { ".gitignore": ".env\n", ".env": "KEY=value\n", ...config() },
  });
  const { slug } = await plane.api.createBoard({ name: randomUUID() });
  const { id: tokenId, token } = await plane.api.createToken({ name: "doctor", role: "runner", board: slug });
  const given = { claude: claudePath, env: { ...machine.env, SIGNALBOX_URL: plane.url, SIGNALBOX_TOKEN: token } };

  async function doctor(...skip: string[]) {
    machine.model.script("", [], say("Hello."));
    const flags = ["--claude", given.claude, ...skip.flatMap((check) => ["--skip", check])];
    const { exitCode, stdout } = await machine.signalbox(["doctor", ...flags], { cwd: repository.dir, env: given.env });
    const named = (mark: string) =>
      Array.from(stdout.matchAll(new RegExp(`^${mark} +(\\S+)`, "gm")), ([, name]) => name);
    return { exitCode, stdout, passed: named("ok"), failed: named("FAIL") };
  }
  async function program(path: string, script: string) {
    await writeFiles("/", { [path]: `#!/bin/sh\n${script}\n` });
    await chmod(path, 0o755);
    return path;
  }
  return { ...machine, ...repository, slug, tokenId, given, doctor, program };
}

type Patient = Awaited<ReturnType<typeof healthy>>;

const faults: [fault: string, check: string, reason: RegExp, cause: (patient: Patient) => unknown][] = [
  ["a revoked token", "control-plane", /token|credential/i, ({ tokenId }) => plane.api.revokeToken({ id: tokenId })],
  [
    "no Signalbox at the address",
    "control-plane",
    /answered 404, and not as Signalbox does/,
    ({ given, model }) => Object.assign(given.env, { SIGNALBOX_URL: model.url }),
  ],
  [
    "another repository's board",
    "control-plane",
    /is for example.com\/shop\/other/,
    ({ slug }) => plane.api.updateBoard({ slug, repository: "example.com/shop/other" }),
  ],
  ["a remote that is gone", "fetch", /remote\.git/, ({ origin }) => rm(origin, { recursive: true })],
  [
    "a remote that takes no push",
    "push",
    /read-only key/,
    ({ origin, program }) => program(join(origin, "hooks/pre-receive"), "echo read-only key; exit 1"),
  ],
  ["no claude", "claude", /absent/, ({ given, home }) => Object.assign(given, { claude: join(home, "absent") })],
  [
    "an old claude",
    "claude",
    /1\.0\.3/,
    async ({ given, home, program }) =>
      Object.assign(given, { claude: await program(join(home, "old"), "echo '1.0.3 (Claude Code)'") }),
  ],
  [
    "a sandbox that cannot start",
    "sandbox",
    /--skip sandbox/,
    async ({ given, home, program }) => {
      for (const name of ["bwrap", "sandbox-exec"]) await program(join(home, "bin", name), "exit 1");
      given.env.PATH = `${join(home, "bin")}:${given.env.PATH}`;
    },
  ],
  [
    "a claude that loads no hooks",
    "guard",
    /guard is not loaded/,
    async ({ given, home, program }) =>
      Object.assign(given, { claude: await program(join(home, "wrapped"), `exec ${claudePath} --safe-mode "$@"`) }),
  ],
  [
    "a key that the API refuses",
    "login",
    /Invalid API key/,
    ({ model }) => model.script("", [], apiError(401, "authentication_error", "invalid x-api-key")),
  ],
  ["a file to copy that is not there", "worktree", /\.env/, ({ dir }) => rm(join(dir, ".env"))],
  ["a config that cannot be read", "config", /checks/, ({ commit }) => commit(config({ checks: 7 }))],
  [
    "a setup that fails",
    "setup",
    /exit code 3.*no compiler/s,
    ({ commit }) => commit(config({ setup: "echo no compiler; exit 3" })),
  ],
  [
    "a check that passes only in the user's checkout",
    "checks",
    /test -e uncommitted/,
    async ({ commit, dir }) => {
      await commit(config({ checks: ["test -e uncommitted"] }));
      await writeFiles(dir, { uncommitted: "" });
    },
  ],
];
if (hasSandbox) {
  faults.push([
    "a setup that works only outside the sandbox",
    "checks",
    /It ran in the sandbox.*(Read-only|not permitted)/s,
    ({ commit }) => commit(config({ setup: "touch ~/installed && cp .env built" })),
  ]);
}

describe.concurrent("doctor fails when a capability is missing", () => {
  test("the control: with nothing missing every check passes, after one announced model call", async ({ machine }) => {
    const { doctor, model, origin } = await healthy(machine);
    const { exitCode, stdout, passed } = await doctor(...(hasSandbox ? [] : ["sandbox"]));

    expect(passed).toEqual(
      expect.arrayContaining(faults.map(([, check]) => check).filter((check) => hasSandbox || check !== "sandbox")),
    );
    expect(exitCode).toBe(0);
    expect(stdout).toContain("Making one small model call");
    expect(model.requests).toHaveLength(1);
    expect(await git(origin, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  });

  test.for(faults)("%s", async ([, check, reason, cause], { machine }) => {
    const patient = await healthy(machine);
    await cause(patient);
    const { exitCode, stdout, failed } = await patient.doctor(
      ...["login", "sandbox", "guard"].filter((slow) => slow !== check),
    );

    expect({ exitCode, failed }).toEqual({ exitCode: 1, failed: [check] });
    expect(stdout.slice(stdout.indexOf("FAIL"))).toMatch(reason);
  });
});

test("doctor points out an edit to .agents/ that the runner cannot see yet", async ({ machine }) => {
  const { dir, doctor, model } = await healthy(machine);
  await writeFiles(dir, config({ checks: [] }));
  expect(await doctor("login", "sandbox", "guard")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^warn +config.*\.agents/m),
  });
  expect(model.requests).toEqual([]);
});

test("Ctrl-C during the model call leaves no folder behind", async ({ machine }) => {
  const { dir, folder, given, model, signalbox } = await healthy(machine);
  const TMPDIR = join(folder, "tmp");
  await mkdir(TMPDIR);
  model.script("", [], hang);
  const doctor = signalbox(["doctor", "--claude", claudePath, "--skip", "guard", "sandbox"], {
    cwd: dir,
    env: { ...given.env, TMPDIR },
  });
  await eventually(() => expect(model.requests).toHaveLength(1));

  doctor.kill("SIGINT");
  expect((await doctor).exitCode).toBe(130);
  expect((await readdir(TMPDIR)).filter((name) => name.startsWith("signalbox-"))).toEqual([]);
});
