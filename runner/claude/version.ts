import { execa } from "execa";
import { isOlder } from "../../protocol/versions.ts";
import { Failure } from "../failure.ts";
import { claudeEnvironment, type Environment } from "../host/environment.ts";

/** An older CLI ignores what it does not know, including the field that keeps `@/path` in a ticket from being sent. */
export const MIN_CLAUDE_VERSION = "2.1.358";

/** For the CLI's quick questions, which make no model call. */
export const askClaude = (claudePath: string, env: Environment, args: string[]) =>
  execa(claudePath, args, {
    env: claudeEnvironment(env),
    extendEnv: false,
    stdin: "ignore",
    timeout: 60_000,
    reject: false,
  });

export async function checkClaude(claudePath: string, env: Environment): Promise<string> {
  const { stdout, stderr, code } = await askClaude(claudePath, env, ["--version"]);
  const version = /^\d+\.\d+\.\d+/m.exec(stdout)?.[0];
  if (!version) {
    const why = code === "ENOENT" ? "was not found" : `did not give its version (${stderr || code || "no output"})`;
    throw new Failure(
      "claude-unavailable",
      `${claudePath} ${why}. Install Claude Code, or give its path with --claude.`,
    );
  }
  if (isOlder(version, MIN_CLAUDE_VERSION)) {
    const needed = `Signalbox needs ${MIN_CLAUDE_VERSION} or later`;
    throw new Failure("claude-unavailable", `Claude Code is at ${version}, and ${needed}. Run \`claude update\`.`);
  }
  return version;
}
