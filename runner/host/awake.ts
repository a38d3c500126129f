import { execa } from "execa";
import type { Environment } from "./environment.ts";

const inhibit = ["--what=idle:sleep", "--who=Signalbox", "--why=An agent is working"];

/** Holds off idle sleep until the returned function is called. `cat` ends with its stdin, and so with the runner. */
export function stayAwake(env: Environment, onFailure: (why: string) => void): () => Promise<void> {
  const [command, args] = process.platform === "darwin" ? ["caffeinate", ["-i"]] : ["systemd-inhibit", inhibit];
  const holder = execa(command, [...args, "cat"], { env, extendEnv: false, detached: true, reject: false });
  const ended = holder.then(({ failed, stderr, code }) => {
    if (failed) onFailure(code === "ENOENT" ? `${command} is not installed` : `${command} failed: ${stderr}`);
  });
  return () => {
    holder.stdin.end();
    return ended;
  };
}
