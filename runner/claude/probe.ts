import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { claudeEnvironment, type Environment } from "../host/environment.ts";
import { remove } from "../state.ts";
import { isolatedArguments, sandboxSettings } from "./arguments.ts";
import { startSession } from "./session.ts";
import { askClaude } from "./version.ts";

const PROBE_LIMIT_SECONDS = 120;

/** Whether the CLI is signed in to a Claude subscription, with no API key to take its place. */
export async function hasSubscription(claudePath: string, env: Environment): Promise<boolean> {
  const { stdout, failed } = await askClaude(claudePath, env, ["auth", "status"]);
  return (
    !failed && /"authMethod":\s*"(claude\.ai|oauth_token)"/.test(stdout) && !/"apiKeySource":\s*"(?!none)/.test(stdout)
  );
}

/** One small model call, since `claude auth status` takes any key for a good one. Throws the named `Failure`. */
export async function probeClaude(options: {
  claudePath: string;
  env: Environment;
  sandboxed: boolean;
  signal?: AbortSignal;
}) {
  const { claudePath, env, sandboxed, signal } = options;
  const cwd = await mkdtemp(join(tmpdir(), "signalbox-probe-"));
  try {
    const { failure, costUsd } = await startSession({
      claudePath,
      cwd,
      env: claudeEnvironment(env),
      args: [
        ...isolatedArguments,
        ...["--tools", "", "--disable-slash-commands", "--no-session-persistence", "--max-turns", "1"],
        ...["--settings", JSON.stringify(sandboxed ? { sandbox: sandboxSettings } : {})],
      ],
      prompt: { text: "Reply with the one word: ready" },
      sandboxed,
      signal,
      timeLimitSeconds: PROBE_LIMIT_SECONDS,
      silenceLimitSeconds: PROBE_LIMIT_SECONDS,
    }).ended;
    if (failure) throw failure;
    return { costUsd, subscription: await hasSubscription(claudePath, env) };
  } finally {
    await remove(cwd);
  }
}
