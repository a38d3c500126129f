/**
 * A snapshot is one commit in the runner's clone: its parents hold every commit that a folder had, and its message says
 * which was what. Its ref is named after its hash, is never moved or pushed, and is removed for age alone.
 * capture.ts takes them.
 */
import { mkdir } from "node:fs/promises";
import * as z from "zod";
import { git, type Place } from "./git.ts";

export const SNAPSHOT_DAYS = 14;
const DAY_MS = 86_400_000;
const ID_CHARS = 12;
const REFS = "refs/snapshots";

const Manifest = z.object({
  takenAt: z.coerce.date(),
  /** The ticket's id, or `job-<id>`. */
  work: z.string(),
  moment: z.enum(["before", "after"]),
  folder: z.enum(["checkout", "worktree"]),
  /** The ref that was checked out, if any. */
  branch: z.string().nullable(),
  refs: z.record(z.string(), z.string()),
  /** The commit that was checked out or, on top of it, one with the uncommitted files. */
  files: z.string(),
});
export type Snapshot = z.infer<typeof Manifest> & { id: string };
export type Contents = Omit<Snapshot, "id" | "takenAt">;
export type Moment = Contents["moment"];

export const snapshotRef = (commit: string) => `${REFS}/${commit.slice(0, ID_CHARS)}`;

/** Oldest first. */
export async function listSnapshots(clone: Place): Promise<Snapshot[]> {
  const listing = await git(clone, ["for-each-ref", "--format=%(refname:lstrip=2) %(subject)", REFS]);
  const snapshots = Array.from(listing.matchAll(/(\w+) ([^\n]+)/g), ([, id = "", manifest = ""]) => ({
    id,
    ...Manifest.parse(JSON.parse(manifest)),
  }));
  return snapshots.sort((a, b) => a.takenAt.getTime() - b.takenAt.getTime());
}

export async function pruneSnapshots(clone: Place, now: number): Promise<void> {
  const old = (await listSnapshots(clone)).filter(({ takenAt }) => now - takenAt.getTime() > SNAPSHOT_DAYS * DAY_MS);
  if (old.length > 0)
    await git(clone, ["update-ref", "--stdin"], old.map(({ id }) => `delete ${REFS}/${id}\n`).join(""));
}

const fetchFrom = (clone: Place, into: Place, commits: string[]) =>
  git(into, ["fetch", "-q", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", clone.cwd, ...commits]);

/** Its files as a new branch of `checkout`. Git refuses a name that is taken. */
export async function restoreAsBranch(clone: Place, { files }: Snapshot, checkout: Place, name: string) {
  await fetchFrom(clone, checkout, [files]);
  await git(checkout, ["branch", "--", name, files]);
}

/** All of it as a new repository, where what was uncommitted is so again. `folder.cwd` must not exist. */
export async function restoreAsFolder(clone: Place, { id, branch, refs, files }: Snapshot, folder: Place) {
  const { HEAD: head = files, ...named } = refs;
  const format = await git(clone, ["rev-parse", "--show-object-format"]);
  await mkdir(folder.cwd);
  await git(folder, ["init", `--object-format=${format}`]);
  await fetchFrom(clone, folder, [`${REFS}/${id}`]);
  const updates = Object.entries(named).map(([ref, commit]) => `update ${ref} ${commit}\n`);
  // `git stash` finds its entries in the reflog.
  await git(folder, ["update-ref", "--create-reflog", "--stdin"], updates.join(""));
  await git(folder, branch ? ["symbolic-ref", "HEAD", branch] : ["update-ref", "--no-deref", "HEAD", head]);
  await git(folder, ["read-tree", "--reset", "-u", files]);
  await git(folder, ["reset", "--quiet", head, "--"]);
}
