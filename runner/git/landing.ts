/**
 * Moves the default branch, to merge a change or to take it out again. Each attempt starts from what the remote holds, so
 * repeating one whose reply was lost does nothing twice, and each push is a compare-and-swap.
 */
import type { MergeBrief, MergeResult } from "../../protocol/evidence.ts";
import { commitTree } from "./capture.ts";
import { type Base, type Clone, fetchBase, fetchRefs, findFormerBase } from "./clone.ts";
import { combine, forkPoints } from "./combine.ts";
import { contains, git, runGit } from "./git.ts";
import { obtain } from "./history.ts";
import { hostedIdentity } from "./repository.ts";

const ATTEMPTS = 3;
const AUTHOR = "runner";

type Head = Pick<MergeBrief, "branch" | "commit">;

export interface Landing extends MergeBrief {
  ticketId: number | null;
  /** Throws unless the run may still act. */
  confirmLease(): Promise<void>;
}

const merged = (commit: string): MergeResult => ({ kind: "merged", commit });
const refused = (why: string): MergeResult => ({ kind: "refused", why });

export async function land(clone: Clone, landing: Landing): Promise<MergeResult> {
  const isRevert = landing.action === "revert";
  let base = await fetchBase(clone);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const commit = await (isRevert ? makeRevert : makeMerge)(clone, base, landing);
    if (typeof commit !== "string") return commit;

    await landing.confirmLease();
    const moved = !isRevert && (await whyNotTip(clone, landing));
    if (moved) return moved;
    const { stdout, failure } = await swapBase(clone, base, commit);
    if (!failure) return merged(commit);

    const before = base;
    base = await fetchBase(clone);
    if (base.commit !== before.commit) continue;
    if (!stdout.includes("[remote rejected]")) throw failure;
    const remedy = isRevert ? await offerRevert(clone, landing, commit) : takeByHand(landing);
    return refused(
      stdout.includes("(branch is currently checked out)")
        ? `${base.branch} is checked out in the repository, and Signalbox never moves it under you. ${remedy}`
        : `The remote refused the push to ${base.branch}. ${remedy}\n\n${failure.message}`,
    );
  }
  return { kind: "base-moved" };
}

/** Why there is nothing to check or to merge, or null when `commit` is the branch's tip and `base` lacks it. */
export async function whySettled(clone: Clone, base: Base, head: Head): Promise<MergeResult | null> {
  const moved = await whyNotTip(clone, head);
  if (!(await obtain(clone, head.commit))) return moved;
  if (await contains(clone, base.commit, head.commit)) {
    return merged((await findMerge(clone, base, head.commit)) ?? base.commit);
  }
  if (moved) return moved;
  const ancestors = await forkPoints(clone, base.commit, head.commit);
  if (ancestors.length > 0) return whyResurrects(clone, base, head, ancestors);
  return refused(`${head.branch} has no commit in common with ${base.branch}. Close the change, and start again.`);
}

/** What a force-push took out of the default branch must not come back with a change that was started before it. */
async function whyResurrects(clone: Clone, base: Base, { branch, commit }: Head, ancestors: string[]) {
  const former = await findFormerBase(clone, commit);
  if (!former || (await contains(clone, base.commit, former))) return null;
  const whole = await combine(clone, ancestors, base.commit, commit);
  const own = await combine(clone, [former], base.commit, commit);
  if (!whole.tree || whole.tree === own.tree) return null;
  return refused(
    `${base.branch} was rewritten, and ${branch} would bring back what was taken out of it. Close the change and start again, or pull ${base.branch}, run \`git switch ${branch} && git rebase --onto ${base.branch} ${former.slice(0, 10)}\`, force-push that branch and have it checked again.`,
  );
}

async function whyNotTip(clone: Clone, { branch, commit }: Head): Promise<MergeResult | null> {
  const ref = `refs/heads/${branch}`;
  const tip = (await fetchRefs(clone, [ref])).get(ref);
  if (!tip) return refused(`The branch ${branch} is gone from the remote. Push it again, or close the change.`);
  return tip === commit ? null : { kind: "head-moved", head: tip };
}

/** The merge commit by which the default branch got `commit`. A squash, a rebase and a fast-forward leave none. */
async function findMerge(clone: Clone, base: Base, commit: string): Promise<string | null> {
  const line = await git(clone, ["rev-list", "--first-parent", "--merges", "--parents", `${commit}..${base.commit}`]);
  return new RegExp(`^(\\w+) \\w+ ${commit}$`, "m").exec(line)?.[1] ?? null;
}

async function makeMerge(clone: Clone, base: Base, landing: Landing): Promise<string | MergeResult> {
  const { commit, message } = landing;
  const settled = await whySettled(clone, base, landing);
  if (settled) return settled;
  if (landing.base !== null && landing.base !== base.commit) return { kind: "base-moved" };

  const { tree, conflicts } = await combine(clone, await forkPoints(clone, base.commit, commit), base.commit, commit);
  if (tree) return commitTree(clone, AUTHOR, tree, [base.commit, commit], message);
  return refused(
    `It conflicts with ${base.branch} in ${conflicts.join(", ")}. Have it checked again, which sends it back to its agent.`,
  );
}

async function makeRevert(clone: Clone, base: Base, landing: Landing): Promise<string | MergeResult> {
  const { commit, forkPoint, message } = landing;
  const byHand = `Take it out of ${base.branch} with \`git revert\`.`;
  if (!(await obtain(clone, commit))) return refused(`The remote no longer has the change's commits. ${byHand}`);

  const trailer = `Signalbox-Reverts: ${commit}`;
  const search = ["--first-parent", "--max-count=1", `--grep=^${trailer}$`, "--basic-regexp"];
  const earlier = await git(clone, ["rev-list", ...search, `${commit}..${base.commit}`]);
  if (earlier) return merged(earlier);

  // A merge commit is the better witness: it leaves out what the default branch had got in some other way as well.
  const merge = await findMerge(clone, base, commit);
  const [after, before] = merge ? [merge, `${merge}^1`] : [commit, forkPoint];
  if (!before) return refused(`It was merged by hand before any check, so where it begins is not known. ${byHand}`);

  const { tree, conflicts } = await combine(clone, [after], base.commit, before);
  if (!tree) return refused(`Later commits have changed the same lines of ${conflicts.join(", ")}. ${byHand}`);
  if (tree === (await git(clone, ["rev-parse", `${base.commit}^{tree}`]))) return merged(base.commit);
  return commitTree(clone, AUTHOR, tree, [base.commit], `${message}\n\n${trailer}\n`);
}

function swapBase(clone: Clone, base: Base, commit: string) {
  const ref = `refs/heads/${base.branch}`;
  const { pushRemote } = clone.repository;
  // A repository on this machine may be set to let a push move the branch that is checked out.
  const isLocal = pushRemote === null || hostedIdentity(pushRemote) === null;
  const careful = isLocal ? ["--receive-pack=git -c receive.denyCurrentBranch=refuse receive-pack"] : [];
  const swap = [`--force-with-lease=${ref}:${base.commit}`, "origin", `${commit}:${ref}`];
  return runGit(clone, ["push", "--porcelain", ...careful, ...swap]);
}

const takeByHand = ({ ticketId }: Landing) => `Run \`signalbox take ${ticketId}\` in your checkout.`;

async function offerRevert(clone: Clone, { branch }: Landing, commit: string): Promise<string> {
  const offered = `${branch}-revert`;
  const { failure } = await runGit(clone, ["push", "--force", "origin", `${commit}:refs/heads/${offered}`]);
  return failure
    ? "Take the change out with `git revert`."
    : `The revert is on the branch ${offered}: merge that, then revert here again to have it recorded.`;
}
