import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { CommandFailure, hasCode } from "../failure.ts";
import { packageFolder } from "../installation.ts";
import { makeAdminToken, readAdminToken } from "./data-folder.ts";
import type { HostReply } from "./host.ts";
import type { WorkerSettings } from "./workerd.ts";

export interface LocalControlPlane {
  url: string;
  adminToken: string;
  /** Resolves once its processes are gone, whether it was stopped or failed. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

export type LocalSettings = Pick<WorkerSettings, "dataFolder" | "port"> & Partial<WorkerSettings>;

/** Starts the built Worker on 127.0.0.1, with its state in the data folder. */
export async function serveLocally(given: LocalSettings): Promise<LocalControlPlane> {
  const { dataFolder, port, publicUrl, bundleFolder = join(packageFolder, "dist/worker") } = given;
  const hostPath = join(packageFolder, "dist/cli/host.js");
  if (![hostPath, join(bundleFolder, "manifest.json")].every(existsSync)) {
    throw new CommandFailure(`The control plane is not built. Run \`npm run build\` in ${packageFolder}`);
  }
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  const adminToken = given.adminToken ?? readAdminToken(dataFolder) ?? makeAdminToken(dataFolder);

  const host = fork(hostPath, {
    detached: true,
    execArgv: ["--disable-warning=ExperimentalWarning"],
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });
  const ended = once(host, "exit").then(() => killGroup(Number(host.pid)));
  const stop = () => {
    if (host.connected) host.disconnect();
    return ended;
  };

  host.send({ bundleFolder, dataFolder, port, adminToken, publicUrl } satisfies WorkerSettings);
  const reply = await Promise.race([
    once(host, "message").then(([message]): HostReply => message),
    ended.then((): HostReply => ({ failure: "The control plane could not start; its error is above." })),
  ]);
  if ("url" in reply) return { url: reply.url, adminToken, ended, stop };
  await stop();
  throw new CommandFailure(reply.failure);
}

/** A host that was killed outright leaves workerd behind in its process group. */
function killGroup(leader: number): void {
  try {
    process.kill(-leader, "SIGKILL");
  } catch (error) {
    // The group is already empty; macOS says EPERM while only zombies are left.
    if (!hasCode(error, "ESRCH") && !hasCode(error, "EPERM")) throw error;
  }
}
