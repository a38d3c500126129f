import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const platformPackage = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;

/** The project's own copy of the CLI. The wrapper package's `bin` is only a stub when install scripts are off. */
export const claudePath = join(
  dirname(createRequire(import.meta.url).resolve(`${platformPackage}/package.json`)),
  "claude",
);

export const madeUpKey = "sk-ant-made-up-for-the-scripted-model";

/** An environment built from nothing, so that this machine's variables and login never reach the CLI. */
export function claudeEnvironment({ home, modelUrl }: { home: string; modelUrl: string }): Record<string, string> {
  return {
    PATH: [dirname(process.execPath), "/usr/local/bin", "/opt/homebrew/bin", "/usr/bin", "/bin"].join(":"),
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: madeUpKey,
    CLAUDE_CODE_MAX_RETRIES: "0",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  };
}
