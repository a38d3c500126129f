import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fetchBase, openClone } from "../runner/git/clone.ts";
import type { Repository } from "../runner/git/repository.ts";

/** The repository as a runner would see it, in a clone that lasts as long as this command. */
export async function openScratchClone(repository: Repository) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "signalbox-clone-")));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const clone = await openClone(repository, folder, process.env);
  return { clone, base: await fetchBase(clone) };
}

export type ScratchClone = Awaited<ReturnType<typeof openScratchClone>>;
