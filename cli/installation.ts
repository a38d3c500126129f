import { findPackageJSON } from "node:module";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";

/** The same folder whether this runs from its source or from the bundle. */
export const packageFolder = dirname(String(findPackageJSON(import.meta.url)));
export const programFile = join(packageFolder, "cli/signalbox.js");

/** Everything that Signalbox keeps on this machine, by default. */
export const homeFolder = () => resolve(process.env.SIGNALBOX_HOME || join(homedir(), ".signalbox"));
export const defaultDataFolder = () => join(homeFolder(), "data");
export const deploymentsFolder = () => join(homeFolder(), "deployments");
export const runnersFolder = () => join(homeFolder(), "runners");
export const serviceFolder = () => join(homeFolder(), "service");

/** What the user can type to run this program again; from a clone, `signalbox` is not on PATH. */
export function commandLine(...args: string[]): string {
  const isInstalled = basename(process.argv[1] ?? "") === "signalbox" && process.env.npm_command !== "exec";
  return [isInstalled ? "signalbox" : programFile, ...args].map(quote).join(" ");
}

const quote = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export const machineTimeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;
