import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { sameName } from "../../protocol/words.ts";
import { namesIn } from "./source.ts";

export interface PathMapping {
  from: string;
  to: string;
}

const stepsOf = (path: string) =>
  path
    .trim()
    .replace(/^"|"$/g, "")
    .replace(/^\\\\\?\\/, "")
    .split(/[\\/]+/)
    .filter(Boolean);

export const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();

/** Follows the steps as Windows would, in any letter case. */
export function findBelow(folder: string, ...steps: string[]): string {
  return steps.reduce((above, step) => {
    const isAsWritten = existsSync(join(above, step)) || !isFolder(above);
    return join(above, isAsWritten ? step : (namesIn(above).find((name) => sameName(name, step)) ?? step));
  }, folder);
}

/** By the longest mapping that fits. Undefined for a path of another system that none does. */
export function mapPath(written: string, mappings: PathMapping[]): string | undefined {
  const steps = stepsOf(written);
  const [best] = mappings
    .map(({ from, to }) => ({ from: stepsOf(from), to }))
    .filter(({ from }) => from.every((step, at) => sameName(step, steps[at] ?? "")))
    .sort((one, other) => other.from.length - one.from.length);
  if (!best) return isAbsolute(written.trim()) ? written.trim() : undefined;
  // A shell leaves a tilde after "=" as it is.
  return findBelow(resolve(best.to.replace(/^~(?=\/|$)/, homedir())), ...steps.slice(best.from.length));
}
