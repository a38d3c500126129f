/** What a service manager is asked to start, and what then happens inside it. */
import { copyFileSync, statSync, truncateSync } from "node:fs";
import { homedir } from "node:os";
import { CommandFailure } from "../failure.ts";
import { commandLine, programFile } from "../installation.ts";
import { launchdLog } from "./launchd.ts";
import type { Job } from "./manager.ts";
import { readSettings, type Settings, settingsPath } from "./settings.ts";

const LOG_BYTES = 10_000_000;
/** These hold no secret. The rest stay in the settings, and `enter` adds them. */
const inUnit = ["PATH", "HOME", "SIGNALBOX_HOME", "SSH_AUTH_SOCK"];

/** Homebrew deletes a version's folder when it upgrades, and keeps a link to the current one. */
const lastingNode = () => process.execPath.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, "/opt/$1/");

/** Runs `signalbox <args>` in the service's environment. */
export const jobFor = ({ variables }: Settings, args: string[]): Job => ({
  // systemd refuses a program whose path holds a quote, but takes any argument.
  command: ["/usr/bin/env", lastingNode(), programFile, "service", "exec", "--", ...args],
  folder: homedir(),
  variables: Object.fromEntries(Object.entries(variables).filter(([name]) => inUnit.includes(name))),
});

export const flagsOf = (flags: Partial<Record<"claude" | "name" | "slots", string | number>>) =>
  Object.entries(flags).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}=${value}`]));

export function requireSettings(): Settings {
  const settings = readSettings();
  if (settings) return settings;
  throw new CommandFailure(`There is no ${settingsPath()}. Run \`${commandLine("service", "install")}\` first.`);
}

/** Becomes `signalbox <args>`. A new program, because Node reads variables such as NODE_EXTRA_CA_CERTS only as it starts. */
export function enter(args: string[]): void {
  const { SIGNALBOX_URL: _url, SIGNALBOX_TOKEN: _token, ...managers } = process.env;
  const { variables } = requireSettings();
  trimLog();
  process.execve?.(process.execPath, [process.execPath, programFile, ...args], { ...managers, ...variables });
}

/** launchd only ever adds to its log, and holds it open. */
function trimLog(): void {
  if ((statSync(launchdLog(), { throwIfNoEntry: false })?.size ?? 0) < LOG_BYTES) return;
  copyFileSync(launchdLog(), `${launchdLog()}.old`);
  truncateSync(launchdLog());
}
