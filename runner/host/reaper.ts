/**
 * No process outlives the work that started it. Process groups cannot promise that, since the CLI gives each command
 * a session of its own, so descendants are found by a variable that they inherit. The search runs in a separate shell
 * that waits for its stdin to close, which also happens when the runner is killed outright.
 */
import { randomUUID } from "node:crypto";
import { execa } from "execa";
import type { Environment } from "./environment.ts";

const script = `
marked() {
  if [ -d /proc/self ]; then grep -lsaF "SIGNALBOX_MARK=$1" /proc/[0-9]*/environ | cut -d/ -f3
  else ps -axwwE -o pid= -o command= | awk -v id="$1" 'index($0, "SIGNALBOX_MARK=" id) { print $1 }'
  fi
}
read -r _
for signal in TERM 0 0 0 0 KILL KILL KILL KILL KILL; do
  pids=$(marked "$1")
  [ -z "$pids" ] && exit 0
  kill -s "$signal" $pids
  sleep 0.1
done
`;

export interface Reaper {
  /** Add this to the environment of whatever must not be left behind. */
  mark: Environment;
  /** Ends every marked process. */
  reap(): Promise<void>;
}

export function startReaper(): Reaper {
  const id = randomUUID();
  const shell = execa("/bin/sh", ["-c", script, "signalbox-reaper", id], {
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    extendEnv: false,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    reject: false,
  });
  return {
    mark: { SIGNALBOX_MARK: id },
    async reap() {
      shell.stdin.end();
      await shell;
    },
  };
}
