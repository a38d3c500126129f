import { fork } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { test as baseTest, vi } from "vitest";
import type { Profile } from "../../protocol/members.ts";
import type { Policy } from "../../protocol/policy.ts";
import { type RunnerOptions, startRunner } from "../../runner/runner.ts";
import { claudeEnvironment, claudePath } from "../support/claude.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { createRepository, git, makeTempDir } from "../support/repository.ts";
import { type Answer, bash, type ModelRequest, type Step, startScriptedModel } from "../support/scripted-model.ts";
import { startProxy } from "./proxy.ts";

// The tests mostly wait, so they overlap; but not so far that short leases starve on two cores.
vi.setConfig({ maxConcurrency: 3 });

export const until = <Value>(condition: () => Value | Promise<Value>) =>
  vi.waitUntil(condition, { timeout: 90_000, interval: 100 });

export const commit = (name: string) =>
  bash(`echo ${name} > ${name}.txt && git add -A && git commit -qm "Add ${name}"`);

/** A step that the test holds back: `reached` resolves when the model is asked, and `answer` lets it go on. */
export function gate() {
  const asked = Promise.withResolvers<ModelRequest>();
  const answered = Promise.withResolvers<Answer>();
  const step: Step = (request) => {
    asked.resolve(request);
    return answered.promise;
  };
  return { step, reached: asked.promise, answer: answered.resolve };
}

/** A long command that can be told from every other process on the machine, inside a sandbox or not. */
export function sleeper() {
  const command = `sleep 600.${randomInt(1e9)}`;
  const isRunning = async () => (await execa("ps", ["-axww", "-o", "command="])).stdout.split("\n").includes(command);
  return { command, isRunning };
}

interface RigOptions {
  files?: Record<string, string>;
  config?: object;
  remote?: boolean;
  policy?: Partial<Policy>;
  profile?: Partial<Profile>;
  /** False stands for a host whose sandbox cannot start. */
  sandbox?: boolean;
  /** Without it the board has no triage agent, so a failed job starts no run but the test's own. */
  triage?: boolean;
}

/** Each file has one control plane. `createRig` makes a board on it, with a repository and a model. */
export const test = baseTest.extend<{ plane: ControlPlane; createRig: (options?: RigOptions) => Promise<Rig> }>({
  plane: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const plane = await startControlPlane();
      await use(plane);
      await plane.stop();
    },
    { scope: "file" },
  ],
  createRig: ({ plane, onTestFinished, onTestFailed }, use) =>
    use(async (options = {}) => {
      const rig = await createRig(plane, options);
      onTestFinished(rig.close);
      onTestFailed(() => console.error(rig.logged.join("\n")));
      return rig;
    }),
});

export type Rig = Awaited<ReturnType<typeof createRig>>;

async function createRig(plane: ControlPlane, options: RigOptions) {
  const { files, config, remote, policy, profile, sandbox = true, triage = false } = options;
  const { api } = plane;
  const dir = await makeTempDir();
  const [home, bin] = [join(dir, "home"), join(dir, "bin")];
  await Promise.all([mkdir(home), mkdir(bin)]);
  const configFile = config && { ".agents/signalbox.json": JSON.stringify(config) };
  const repository = await createRepository(dir, {
    remote,
    files: { "README.md": "# Sample\n", ...files, ...configFile },
  });
  const [model, proxy] = await Promise.all([startScriptedModel(), startProxy(plane.url)]);
  const stoppers: (() => Promise<unknown>)[] = [];
  async function close() {
    await Promise.all(stoppers.map((stop) => stop()));
    proxy.close();
    await model.close();
    await rm(dir, { recursive: true, force: true, maxRetries: 5 });
  }

  const { slug } = await api.createBoard({ name: "Sample", slug: randomUUID() });
  await api.updatePolicy({ slug, backoffSeconds: 0, maxAttempts: 1, requireReview: false, ...policy });
  if (profile) await api.updateMember({ slug, name: "programmer", profile });
  if (!triage) await api.deleteMember({ slug, name: "triage" });
  const credential = await api.createToken({ name: `runner ${slug}`, role: "runner", board: slug });

  const base = claudeEnvironment({ home, modelUrl: model.url });
  const env = { ...base, PATH: `${bin}:${base.PATH}` };
  const logged: string[] = [];
  const note = (message: string) => void logged.push(message);
  const settings = (more: Partial<RunnerOptions>): RunnerOptions => ({
    ...{ url: plane.url, token: credential.token, board: slug, claudePath },
    ...{ repoDir: repository.dir, stateDir: join(dir, "state") },
    ...more,
    env: { ...env, ...more.env },
  });

  /** Puts a shell script first on the runner's PATH, and gives its path. */
  async function addCommand(name: string, script: string) {
    await writeFile(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return join(bin, name);
  }
  await addCommand("systemd-inhibit", `touch ${dir}/awake; cat; rm -f ${dir}/awake`);
  await addCommand("caffeinate", `exec ${bin}/systemd-inhibit`);
  if (!sandbox) for (const name of ["bwrap", "sandbox-exec"]) await addCommand(name, "echo not permitted >&2; exit 1");

  /** Oldest first, and without the check that follows each push. */
  async function runs(ticketId: number) {
    const { items } = await api.listRuns({ slug, ticketId });
    const checks = (await api.listJobs({ slug, ticketId })).items.filter(({ kind }) => kind === "check");
    return items.filter(({ jobId }) => !checks.some(({ id }) => id === jobId)).toReversed();
  }

  return {
    ...{ plane, api, slug, dir, home, repository, model, proxy, credential, logged, addCommand, runs, close },

    startRunner(more: Partial<RunnerOptions> = {}) {
      const runner = startRunner({ ...settings(more), log: { info: note, warn: note, error: note } });
      stoppers.push(runner.stop);
      return runner;
    },

    async spawnRunner(more: Partial<RunnerOptions> & { skewMs?: number } = {}) {
      const options = settings(more);
      const child = fork(join(import.meta.dirname, "runner-process.ts"), [JSON.stringify(options)], {
        env: options.env,
        // Left alone, V8 lets garbage pile up, which would hide what the runner really holds.
        execArgv: ["--max-semi-space-size=2", "--max-old-space-size=100"],
      });
      const exited = once(child, "exit");
      function kill() {
        child.kill("SIGKILL");
        return exited;
      }
      async function ask(message: object) {
        child.send(message);
        return (await once(child, "message"))[0];
      }
      stoppers.push(kill);
      await once(child, "message");
      return { kill, ask, freeze: () => child.kill("SIGSTOP"), thaw: () => child.kill("SIGCONT") };
    },

    /** Scripts the model, and hands `programmer` a ticket. */
    async assign(steps: Step[], fields: { title?: string; description?: string } = {}) {
      const { title = `Task ${randomUUID()}`, description } = fields;
      model.script(title, steps);
      return (await api.createTicket({ slug, title, description, assignee: "programmer", status: "Todo" })).id;
    },

    /** Waits for the ticket's first, second… run to end. */
    ended: (ticketId: number, nth = 1) =>
      until(async () => {
        const run = (await runs(ticketId))[nth - 1];
        return run?.state !== "running" && run;
      }),
    /** Waits until the ticket's first run has handed that comment to its agent. */
    steered: (ticketId: number, body: string) =>
      until(async () => {
        const { items } = await api.getRunLog({ slug, id: (await runs(ticketId))[0].id });
        return items.some(({ kind, text }) => kind === "steering" && text.includes(body));
      }),
    status: async (id: number) => (await api.getTicket({ slug, id })).status,
    comments: async (id: number) => (await api.listComments({ slug, id })).items.map(({ body }) => body).join("\n"),
    log: async (id: string) => (await api.getRunLog({ slug, id, limit: 5000 })).items,
    /** Runs git where the agents' branches land. */
    origin: (...args: string[]) => git(repository.origin, ...args),
  };
}
