/**
 * What a file and its board held when they were last pushed or pulled, which tells which of them has changed since.
 * It is kept outside the repository, since each checkout has its own past. It holds digests and not the revision, which
 * also rises with a save that changes nothing, and starts again on a board that is made anew.
 */
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { homeFolder } from "../installation.ts";
import type { Target } from "../target.ts";
import { type AutomationSet, format, readText } from "./file.ts";

/** Git may change a checkout's line endings, which is nobody's edit. */
const digest = (text: string) => createHash("sha256").update(text.replaceAll("\r", "")).digest("hex").slice(0, 20);

function inFolder(name: string): string {
  const folder = join(homeFolder(), "automations");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, name);
}

const recordPath = ({ connection, slug }: Target, path: string) =>
  inFolder(digest([path, connection.dataFolder ?? connection.url, slug].join("\0")));

export function recordSync(target: Target, path: string, set: AutomationSet): void {
  writeFileSync(recordPath(target, path), `${digest(readText(path))} ${digest(format(set))}`);
}

/** Undefined for a file that was never pushed to this board, or pulled from it. */
export function changesSinceSync(target: Target, path: string, set: AutomationSet) {
  if (!existsSync(recordPath(target, path))) return undefined;
  const [file, board] = readFileSync(recordPath(target, path), "utf8").split(" ");
  const fileNow = digest(readText(path));
  return { inFile: fileNow !== file, onBoard: digest(format(set)) !== board, isAsPulled: fileNow === board };
}

/** Gives the copy's path. */
export function keepCopy(path: string): string {
  const copy = inFolder(`replaced-${digest(readText(path))}.json`);
  copyFileSync(path, copy);
  return copy;
}
