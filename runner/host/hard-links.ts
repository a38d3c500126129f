import { randomUUID } from "node:crypto";
import { constants, copyFile, rename, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { execa } from "execa";

const AT_ONCE = 16;

/**
 * Gives each file under `dirs` content of its own. pnpm, Bun and uv install by hard links into the user's cache, and
 * through one an agent could rewrite what a later setup runs.
 */
export async function breakHardLinks(dirs: string[]): Promise<void> {
  const { stdout } = await execa("find", [...dirs, "-type", "f", "-links", "+1", "-print0"]);
  const paths = stdout.split("\0").filter(Boolean).values();
  const work = async () => {
    for (const path of paths) await replaceWithCopy(path);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

async function replaceWithCopy(path: string): Promise<void> {
  const copy = join(dirname(path), randomUUID());
  const { atime, mtime } = await stat(path);
  await copyFile(path, copy, constants.COPYFILE_FICLONE);
  // Or build tools would take it for changed.
  await utimes(copy, atime, mtime);
  await rename(copy, path);
}
