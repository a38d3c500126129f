// The process that holds miniflare, in a process group of its own. Ctrl-C therefore reaches neither it nor workerd,
// and a runner can still report before the control plane goes. It ends when its channel to the parent closes, which
// even `kill -9` of the parent does; miniflare's exit hook then ends workerd.
import { once } from "node:events";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { CommandFailure } from "../failure.ts";
import { announceAddress, readAddress } from "./data-folder.ts";
import { runWorker, type WorkerSettings } from "./workerd.ts";

export type HostReply = { url: string } | { failure: string };

const SQLITE_BUSY = 5;
/** Long enough for the host of a `serve` that was killed a moment ago to finish. */
const LOCK_WAIT_MS = 2000;

/** SQLite's file lock, because the system releases it however this process ends. */
function lockDataFolder(folder: string): void {
  const lock = new DatabaseSync(join(folder, "serve.lock"), { timeout: LOCK_WAIT_MS });
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    if (!(error instanceof Error && "errcode" in error && error.errcode === SQLITE_BUSY)) throw error;
    const where = readAddress(folder) ?? "a port that it is still opening";
    throw new CommandFailure(
      `Signalbox already serves ${folder} at ${where}. Use that one, or choose another folder with --data.`,
    );
  }
  process.once("exit", () => lock.close());
}

async function host(settings: WorkerSettings): Promise<HostReply> {
  try {
    lockDataFolder(settings.dataFolder);
    const url = await runWorker(settings);
    process.prependOnceListener("exit", announceAddress(settings.dataFolder, url));
    return { url };
  } catch (error) {
    if (error instanceof CommandFailure) return { failure: error.message };
    throw error;
  }
}

process.once("disconnect", () => process.exit(0));
const [settings] = await once(process, "message");
process.send?.(await host(settings));
