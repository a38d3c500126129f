import { fit } from "../text.ts";
import type { Clone } from "./clone.ts";
import { git } from "./git.ts";

const PATCH_CHARS = 60_000;
const LIST_CHARS = 10_000;

export interface Diff {
  /** A line for each changed file. */
  files: string;
  patch: string;
  /** How many files `patch` has no room for. */
  omitted: number;
}

/** What `commit` has changed since it left `from`. Read in the clone, where its `.gitattributes` can hide nothing. */
export async function readDiff(clone: Clone, from: string, commit: string): Promise<Diff> {
  const diff = (format: string) =>
    git(clone, ["diff", format, "--no-color", "--no-ext-diff", "--no-textconv", `${from}...${commit}`]);
  const [files, whole] = await Promise.all([diff("--name-status"), diff("--patch")]);
  const patches = whole.split(/\n(?=diff --git )/);

  // The largest are left out, so that a lock file does not crowd out the code.
  const shown = new Set<string>();
  let chars = 0;
  for (const patch of patches.toSorted((a, b) => a.length - b.length)) {
    chars += patch.length + 1;
    if (chars <= PATCH_CHARS) shown.add(patch);
  }
  return {
    files: fit(files, LIST_CHARS),
    patch: patches.filter((patch) => shown.has(patch)).join("\n"),
    omitted: patches.length - shown.size,
  };
}
