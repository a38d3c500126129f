import { fit } from "../text.ts";
import type { Clone } from "./clone.ts";
import { git, listGit } from "./git.ts";

const PATCH_BYTES = 60_000;
const LIST_CHARS = 10_000;

/** The same text whatever the user's git is set to. */
const plainly = "--no-color --no-ext-diff --no-textconv --submodule=short --src-prefix=a/ --dst-prefix=b/".split(" ");

export interface Diff {
  /** A line for each changed file. */
  files: string;
  patch: string;
  /** The files that `patch` has no room for, or that git takes for binary: one NUL makes it say that of code. */
  omitted: string[];
}

/**
 * What `commit` has changed since it left `from`, in at most `maxBytes` of JSON. Read in the clone, where its
 * `.gitattributes` can hide nothing.
 */
export async function readDiff(
  clone: Clone,
  from: string,
  commit: string,
  maxBytes = PATCH_BYTES,
  mask = (text: string) => text,
): Promise<Diff> {
  const diff = (...format: string[]) => ["diff", ...format, ...plainly, `${from}...${commit}`];
  const [files, names, whole] = await Promise.all([
    git(clone, diff("--name-status")),
    listGit(clone, diff("--name-only", "-z")),
    git(clone, diff("--patch")),
  ]);
  // A file that becomes a link has two patches, under the same first line.
  const byFile = Map.groupBy(whole.split(/\n(?=diff --git )/), (patch) => patch.split("\n", 1)[0]);
  const patches = [...byFile.values()].map((parts) => mask(parts.join("\n")));

  // The largest are left out, so that a lock file does not crowd out the code.
  const shown = new Set<string>();
  let bytes = 0;
  for (const patch of patches.toSorted((a, b) => a.length - b.length)) {
    bytes += Buffer.byteLength(JSON.stringify(patch));
    if (bytes <= maxBytes) shown.add(patch);
  }
  return {
    files: fit(files, LIST_CHARS),
    patch: patches.filter((patch) => shown.has(patch)).join("\n"),
    omitted: names.filter(
      (_, index) => !shown.has(patches[index] ?? "") || /^Binary files /m.test(patches[index] ?? ""),
    ),
  };
}

/** The files that differ and match one of `globs`, or lie in a folder that does. A rename counts under both names. */
export async function listChanged(clone: Clone, from: string, to: string, globs: string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  // In any letter case, since a Mac takes .GitHub for .github.
  const pathspecs = globs
    .map((glob) => `:(glob,icase)${glob.replace(/^\.?\/+|\/+$/g, "") || "**"}`)
    .flatMap((pathspec) => [pathspec, `${pathspec}/**`]);
  const at = { ...clone, env: { ...clone.env, GIT_LITERAL_PATHSPECS: "0" } };
  return listGit(at, ["diff-tree", "-r", "--name-only", "-z", from, to, "--", ...pathspecs]);
}
