/** What a runner does to the repository for each kind of job, and what it reports. It keeps to `runner/git/`'s rules. */
import type { CheckBrief, MergeBrief, MergeResult } from "../../../protocol/evidence.ts";
import type { AgentBrief, Lease } from "../../../protocol/leases.ts";
import type { Repository } from "../outside/repository.ts";
import type { Fate } from "../platform/fate.ts";
import type { World } from "../world.ts";

interface Bench {
  fate: Fate;
  repository: Repository;
  /** The lease may run out between this and the push, as it may for a real runner. */
  confirmLease(): Promise<boolean>;
}

export async function doWork(world: World, slug: string, brief: Lease["brief"], confirmLease: Bench["confirmLease"]) {
  const bench = { fate: world.fate, repository: world.repositories[slug], confirmLease };
  if (brief.kind === "check") return { outcome: "succeeded", result: check(bench, brief) };
  const done = brief.kind === "merge" ? await land(bench, brief) : await act(bench, brief as AgentBrief);
  if (!done) return { outcome: "retryable", reason: "crashed" };
  return { outcome: "succeeded", ...("kind" in done ? { result: done } : done) };
}

async function act({ fate, repository, confirmLease }: Bench, { review, profile, branch }: AgentBrief) {
  if (review) {
    const verdict = fate.strikes("review that asks for changes", 0.2) ? "request_changes" : "approve";
    return { report: { verdict, summary: "Seen" } };
  }
  if (fate.strikes("agent that is stuck", 0.04)) return { report: { outcome: "blocked", summary: "Stuck" } };
  const report = { outcome: "done", summary: "Done" };
  if (profile.access !== "write" || fate.dice.chance(0.1)) return { report };

  const tip = repository.tips.get(branch.name);
  if (!(await confirmLease()) || repository.tips.get(branch.name) !== tip) return null;
  const commit = repository.newCommit();
  repository.tips.set(branch.name, commit);
  return { report, change: { branch: branch.name, commit, commits: 1, files: 1, additions: 1, deletions: 0 } };
}

function whySettled({ merges, tips }: Repository, { branch, commit }: CheckBrief | MergeBrief): MergeResult | null {
  const [merge, tip = commit] = [merges.get(commit), tips.get(branch)];
  if (merge) return { kind: "merged", commit: merge };
  return tip === commit ? null : { kind: "head-moved", head: tip };
}

function check({ fate, repository }: Bench, brief: CheckBrief) {
  const { base } = repository;
  const evidence = {
    ...{ commit: brief.commit, base, forkPoint: base, protectedPaths: [], sandboxed: true },
    checks: [{ command: "test", exitCode: fate.strikes("failing check", 0.1) ? 1 : 0, output: "" }],
    conflicts: fate.strikes("conflict", 0.04) ? ["file"] : [],
  };
  return whySettled(repository, brief) ?? { kind: "checked", evidence, diff: { text: "", omitted: [] } };
}

async function land({ repository, confirmLease }: Bench, brief: MergeBrief): Promise<MergeResult | null> {
  const { action, commit, base } = brief;
  if (!(await confirmLease())) return null;
  if (action === "revert")
    return { kind: "merged", commit: repository.reverts.get(commit) ?? repository.revert(commit) };

  const settled = whySettled(repository, brief);
  if (settled) return settled;
  if (base !== null && base !== repository.base) return { kind: "base-moved" };
  return { kind: "merged", commit: repository.merge(commit) };
}
