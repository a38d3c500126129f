import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { programFile } from "../../cli/installation.ts";
import { claudeEnvironment } from "./claude.ts";

export interface RunnerSettings {
  url: string;
  token: string;
  name: string;
  repo: string;
  claude: string;
  /** Its home, which gets its state and `<name>.log`. */
  folder: string;
  slots?: number;
}

/** `signalbox runner` as a user starts it, with an environment built from nothing. */
export function spawnRunner({ url, token, name, repo, claude, folder, slots = 2 }: RunnerSettings) {
  const flags = Object.entries({ repo, claude, name, slots, state: join(folder, name) });
  const log = openSync(join(folder, `${name}.log`), "a");
  const child = spawn(programFile, ["runner", ...flags.map(([flag, value]) => `--${flag}=${value}`)], {
    cwd: folder,
    env: {
      ...claudeEnvironment({ home: folder, modelUrl: url }),
      ...{ TMPDIR: folder, SIGNALBOX_URL: url, SIGNALBOX_TOKEN: token },
    },
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  const ended = once(child, "exit");
  return {
    pid: Number(child.pid),
    ended,
    async stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      await ended;
    },
  };
}
