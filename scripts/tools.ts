import { spawn } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import { follow } from "../cli/launcher.js";

export const root = dirname(import.meta.dirname);

/** Without these, wrangler and miniflare call Cloudflare even for work that is all local. */
export const offlineSwitches = {
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_SEND_METRICS: "false",
};

/** Runs one of the project's tools under this Node, and resolves with its exit code. */
export function tryTool(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<number> {
  const PATH = [join(root, "node_modules/.bin"), dirname(process.execPath), process.env.PATH].join(delimiter);
  return follow(
    spawn(command, args, { cwd: root, stdio: "inherit", env: { ...process.env, ...offlineSwitches, ...env, PATH } }),
  );
}

/** A tool that fails has said why, so the task ends with its exit code and adds nothing. */
export async function runTool(command: string, args: string[], env?: NodeJS.ProcessEnv): Promise<void> {
  const exitCode = await tryTool(command, args, env);
  if (exitCode !== 0) process.exit(exitCode);
}
