// Runs before anything else, on whatever Node the machine has. So it is plain JavaScript and imports only Node itself.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { constants, homedir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";

/** @type {NodeJS.Signals[]} */
export const stopSignals = ["SIGINT", "SIGTERM", "SIGHUP"];

/** @param {string} version such as 22.19.0 */
export function isSupportedNode(version) {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major >= 24 || (major === 22 && minor >= 19);
}

/** Resolves on a Node that Signalbox can use. On another, this program is run again under Node 24, and ends with it. */
export async function requireSupportedNode() {
  if (process.platform === "win32") {
    fail("Signalbox runs on Linux and macOS. On Windows, use WSL2: `wsl --install`, then run this command inside it.");
  }
  if (!isSupportedNode(process.versions.node)) {
    // PATH stays as it is: a repository's setup and its agents must get the user's Node, not ours.
    const env = { ...process.env, SIGNALBOX_RELAUNCHED: "1" };
    const stdio = /** @type {const} */ (["inherit", "inherit", "inherit", "ipc"]);
    process.exit(await follow(spawn(cachedNode(), process.argv.slice(1), { env, stdio: [...stdio] })));
  }
  if (process.env.SIGNALBOX_RELAUNCHED) {
    delete process.env.SIGNALBOX_RELAUNCHED;
    // SIGKILL cannot be passed on, but it closes the channel to the launcher.
    process.once("disconnect", () => process.kill(process.pid, "SIGTERM"));
    process.channel?.unref();
  }
}

/**
 * Passes this process's stop signals on to a child, and resolves with its exit code as a shell would give it.
 * @param {import("node:child_process").ChildProcess} child
 * @returns {Promise<number>}
 */
export function follow(child) {
  const passOn = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal);
  for (const signal of stopSignals) process.on(signal, passOn);
  return new Promise((resolve, reject) => {
    child.once("error", reject);
    child.once("exit", (code, signal) => resolve(signal ? 128 + constants.signals[signal] : Number(code)));
  }).finally(() => {
    for (const signal of stopSignals) process.off(signal, passOn);
  });
}

/**
 * For a process that stays up for weeks and mostly waits for others. Left alone, V8 spends memory to gain speed: it
 * lets the heap grow with the machine, and keeps optimising compilers at work. Call this before the program is loaded.
 */
export function preferLittleMemory() {
  const heap = ["--optimize-for-size", "--semi-space-growth-factor=1"];
  const compilers = ["--no-turbofan", "--no-maglev", "--no-wasm-dynamic-tiering", "--no-wasm-tier-up"];
  for (const flag of [...heap, ...compilers]) setFlagsFromString(flag);
}

function cachedNode() {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "signalbox", "node-24");
  const node = join(folder, "bin", "node");
  // Written last, so that a fetch that was cut short is done again.
  const complete = join(folder, ".complete");
  if (existsSync(complete)) return node;

  const problem = `Signalbox needs Node 22.19+ or 24+, and this is ${process.versions.node}`;
  const remedy = "install Node 24 from https://nodejs.org, then run this command again";
  if (spawnSync("micromamba", ["--version"]).status !== 0) fail(`${problem}: ${remedy}.`);

  console.error(`${problem}. Fetching Node 24 from conda-forge with micromamba into ${folder}, once.`);
  const create = ["create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", "nodejs=24"];
  const fetched = spawnSync("micromamba", create, { stdio: ["ignore", process.stderr, process.stderr] });
  if (fetched.status !== 0) fail(`micromamba could not fetch Node 24: ${remedy}.`);
  writeFileSync(complete, "");
  return node;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
