import { execa } from "execa";
import type { Secrets } from "../secrets.ts";
import { count, readLines } from "../text.ts";
import { commandEnvironment, type Environment } from "./environment.ts";
import { startReaper } from "./reaper.ts";
import { confined, type Invocation, type Sandbox, unconfined } from "./sandbox.ts";

const DEFAULT_LIMIT_SECONDS = 1800;
const LINE_CHARS = 100_000;
const TAIL_CHARS = 4000;

export interface CommandOptions {
  cwd: string;
  env: Environment;
  /** Variables to pass on besides the allow-list. */
  granted?: Environment;
  secrets: Secrets;
  /** Without one, it can do whatever the user can. */
  sandbox?: Sandbox;
  limitSeconds?: number;
  signal?: AbortSignal;
  onOutput?: (text: string) => void;
}

export interface CommandResult {
  ok: boolean;
  /** Null when it was ended by a signal, or stopped at its time limit. */
  exitCode: number | null;
  /** The end of what it printed, masked. */
  output: string;
}

/** Runs a shell command from `.agents/signalbox.json`, and leaves none of its processes behind. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  options.signal?.throwIfAborted();
  const { cwd, sandbox } = options;
  const invocation = sandbox ? await confined(command, cwd, sandbox) : unconfined(command, cwd);
  return invoke(invocation, options).finally(invocation.cleanUp);
}

async function invoke({ argv, cwd, env }: Invocation, options: CommandOptions): Promise<CommandResult> {
  const reaper = startReaper();
  const { limitSeconds = DEFAULT_LIMIT_SECONDS } = options;
  const timeLimit = AbortSignal.timeout(limitSeconds * 1000);
  const child = execa("/bin/sh", ["-c", 'exec "$@" 2>&1', "sh", ...argv], {
    cwd,
    env: { ...commandEnvironment(options.env), ...options.granted, ...env, CI: "true", ...reaper.mark },
    extendEnv: false,
    stdio: ["ignore", "pipe", "ignore"],
    buffer: false,
    detached: true,
    reject: false,
    cancelSignal: AbortSignal.any([timeLimit, ...(options.signal ? [options.signal] : [])]),
  });
  // A background child would hold the output open for ever.
  child.nodeChildProcess.once("exit", reaper.reap);

  let output = "";
  for await (const lines of readLines(child.stdout, LINE_CHARS)) {
    const text = options.secrets.mask(lines.join("\n"));
    options.onOutput?.(text);
    output = `${output}\n${text}`.slice(-TAIL_CHARS);
  }
  const { failed, isCanceled, exitCode = null } = await child;
  await reaper.reap();
  options.signal?.throwIfAborted();
  if (failed && timeLimit.aborted) output += `\nStopped at its time limit of ${count(limitSeconds, "second")}.`;
  return { ok: !failed, exitCode: isCanceled ? null : exitCode, output: output.trim() };
}

export function describeResult(command: string, { exitCode, output }: CommandResult): string {
  const how = exitCode === null ? "was stopped" : `exited with code ${exitCode}`;
  return `\`${command}\` ${how}${output ? `:\n\n${output.replace(/^/gm, "    ")}` : "."}`;
}
