import { existsSync } from "node:fs";
import { cp, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Secrets } from "../secrets.ts";
import { type Setting, settingsIn } from "../settings.ts";
import type { Clone } from "./clone.ts";
import { listGit, type Place } from "./git.ts";

/** Larger files, and the rest of a large folder, are data and not settings. */
const SETTINGS_FILE_BYTES = 100_000;
const SETTINGS_FILES = 100;

/** In any letter case, as a Mac's disk would have it. */
const isWithin = (inner: string, outer: string) => `${inner}/`.toLowerCase().startsWith(`${outer}/`.toLowerCase());

/** Brings ignored files over from the user's checkout, and adds their settings to `secrets`. */
export async function copyIgnoredFiles(clone: Clone, worktree: Place, paths: string[], secrets: Secrets) {
  const copied: string[] = [];
  const notices: string[] = [];
  const settings: Setting[] = [];
  const tracked = paths.length > 0 ? await listGit(worktree, ["ls-files", "-z"]) : [];

  for (const path of paths) {
    const source = join(clone.repository.root, path);
    // A tracked parent is a link or a submodule, and writing through a link could land anywhere.
    const clash = tracked.find((file) => isWithin(file, path) || isWithin(path, file));
    if (clash) notices.push(`${path} was not copied, because git tracks ${clash}.`);
    else if (!existsSync(source)) notices.push(`${path} was not copied, because the checkout does not have it.`);
    else {
      await cp(source, join(worktree.cwd, path), { recursive: true, dereference: true });
      settings.push(...(await settingsUnder(join(worktree.cwd, path))));
      copied.push(path);
    }
  }
  secrets.addSettings(settings);
  return { copied, notices, settings };
}

async function settingsUnder(path: string): Promise<Setting[]> {
  const inside = (await stat(path)).isDirectory() ? await readdir(path, { recursive: true }) : [""];
  const settings = inside.slice(0, SETTINGS_FILES).map(async (name) => {
    const info = await stat(join(path, name));
    if (!info.isFile() || info.size > SETTINGS_FILE_BYTES) return [];
    return settingsIn(new TextDecoder().decode(await readFile(join(path, name))));
  });
  return (await Promise.all(settings)).flat();
}
