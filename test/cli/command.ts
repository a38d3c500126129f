import { mkdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { test as plainTest, vi } from "vitest";
import { claudeEnvironment } from "../support/claude.ts";
import { makeTempDir, writeFiles } from "../support/repository.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

export const bin = join(import.meta.dirname, "../../cli/signalbox.js");

export const eventually = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 90_000, interval: 100 });

export type Machine = Awaited<ReturnType<typeof createMachine>>;

/** A user's machine for one test: an empty home, a scripted model, and the built `signalbox` command. */
export const test = plainTest.extend<{ machine: Machine }>({
  machine: async ({ onTestFinished }, use) => use(await createMachine(onTestFinished)),
});

async function createMachine(onTestFinished: (cleanUp: () => Promise<void>) => void) {
  const folder = await makeTempDir();
  const home = join(folder, "home");
  await mkdir(home);
  await writeFiles(home, {
    ".gitconfig": "[user]\nname = owner\nemail = owner@example.com\n[init]\ndefaultBranch = main\n",
    ".npmrc": "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n",
  });
  const model = await startScriptedModel();
  const env = claudeEnvironment({ home, modelUrl: model.url });
  const started: { kill(): boolean; then: PromiseLike<unknown>["then"] }[] = [];
  onTestFinished(async () => {
    for (const command of started) command.kill();
    await Promise.all(started);
    await model.close();
    await rm(folder, { recursive: true, force: true });
  });

  function signalbox(
    args: string[],
    options: { cwd?: string; env?: Record<string, string | undefined>; input?: string; program?: string } = {},
  ) {
    const command = execa(process.execPath, [options.program ?? bin, ...args], {
      cwd: options.cwd ?? folder,
      env: { ...env, ...options.env },
      extendEnv: false,
      input: options.input ?? "",
      // A process group of its own, as a shell gives it.
      detached: true,
      reject: false,
      all: true,
    });
    started.push(command);
    let output = "";
    command.all.on("data", (chunk) => {
      output += chunk;
    });
    const printed = (pattern: RegExp) =>
      eventually(() => {
        const match = output.match(pattern);
        if (!match) throw new Error(`${pattern} is not in:\n${output}`);
        return match[1] ?? match[0];
      });
    return Object.assign(command, { printed, output: () => output });
  }

  return { folder, home, model, env, signalbox };
}

/** The processes below one, which must be listed while it is alive. */
export async function descendantsOf(pid: number): Promise<{ pid: number; command: string }[]> {
  const { stdout } = await execa("ps", ["-A", "-o", "pid=,ppid=,args="]);
  const all = stdout.split("\n").map((line) => line.trim().split(/\s+/));
  const below = (parent: string): string[][] =>
    all.filter(([, ppid]) => ppid === parent).flatMap((row) => [row, ...below(String(row[0]))]);
  return below(String(pid)).map(([id, , ...args]) => ({ pid: Number(id), command: args.join(" ") }));
}

/** A zombie has ended; in a container there may be no init to collect it. */
export async function stillRunning(processes: { pid: number }[]): Promise<string[]> {
  const ids = processes.map(({ pid }) => pid).join(",");
  const { stdout } = await execa("ps", ["-o", "stat=,args=", "-p", ids], { reject: false });
  return stdout.split("\n").filter((line) => line && !line.trim().startsWith("Z"));
}

export const readJson = async (path: string) => JSON.parse(await readFile(path, "utf8"));
