import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, rename, rm, writeFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { slugify } from "../protocol/fields.ts";
import { Failure } from "./failure.ts";

/** What lives where in a runner's state folder. */
export const statePaths = (stateDir: string) => ({
  name: join(stateDir, "name"),
  clone: join(stateDir, "clone.git"),
  worktrees: join(stateDir, "worktrees"),
  /** Results that the control plane has not taken yet. */
  results: join(stateDir, "results"),
  /** What each live run's CLI is started with, its token included. */
  runs: join(stateDir, "runs"),
  skills: join(stateDir, "skills"),
  caches: join(stateDir, "caches"),
  /** Where each live run's agent leaves files for its ticket. */
  attachments: join(stateDir, "attachments"),
  /** The files that came with each live run's ticket. */
  received: join(stateDir, "received"),
});

export const remove = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 3 });

/** After a crash or a power cut, the file is whole or is not there. */
export async function writeDurably(path: string, content: string): Promise<void> {
  await writeFile(`${path}.tmp`, content, { mode: 0o600, flush: true });
  await rename(`${path}.tmp`, path);
}

/** Takes the folder for this runner alone, until `release`. */
export async function openState(folder: string) {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const dir = await realpath(folder);
  const release = await lock(dir);
  const paths = statePaths(dir);
  await Promise.all([paths.runs, paths.skills, paths.attachments, paths.received].map(remove));
  await mkdir(paths.results, { recursive: true });

  if (!existsSync(paths.name)) {
    const host = slugify(hostname().split(".")[0] ?? "") || "runner";
    await writeDurably(paths.name, `${host}-${randomBytes(2).toString("hex")}\n`);
  }
  return { dir, name: (await readFile(paths.name, "utf8")).trim(), release };
}

/** A listening socket, since the kernel frees it however its holder dies, while a process id can be used again. */
async function lock(dir: string): Promise<() => void> {
  // A socket's path is limited to about 100 bytes, which one inside the state folder could pass.
  const path = join(tmpdir(), `signalbox-${createHash("sha256").update(dir).digest("hex").slice(0, 16)}.lock`);
  const knock = connect(path);
  const answered = await once(knock, "connect").then(
    () => true,
    () => false,
  );
  knock.destroy();
  if (answered) {
    throw new Failure("runner-error", `Another runner is using ${dir}. Stop it, or give this one its own --state.`);
  }
  await rm(path, { force: true });
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(path), "listening");
  return () => server.close();
}
