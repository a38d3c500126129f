/** What a runner reports when each kind of job succeeds. */
export const kinds = ["agent", "check", "merge"];

export function success({ pick, chance, random }, brief) {
  const newCommit = () =>
    Math.floor(random() * 2 ** 32)
      .toString(16)
      .padStart(40, "0");
  if (brief.kind === "check") {
    const found = {
      commit: brief.commit,
      base: newCommit(),
      forkPoint: newCommit(),
      protectedPaths: [],
      sandboxed: true,
    };
    const checks = [{ command: "test", exitCode: chance(0.85) ? 0 : 1, output: "" }];
    const evidence = { ...found, checks, conflicts: chance(0.05) ? ["file"] : [] };
    return { result: { kind: "checked", evidence, diff: { text: "", omitted: [] } } };
  }
  if (brief.kind === "merge") {
    const mishaps = [{ kind: "base-moved" }, { kind: "head-moved", head: newCommit() }, { kind: "refused", why: "No" }];
    return { result: chance(0.7) ? { kind: "merged", commit: newCommit() } : pick(mishaps) };
  }
  if (brief.review) return { report: { verdict: chance(0.8) ? "approve" : "request_changes", summary: "Seen" } };
  if (brief.profile.access !== "write" || chance(0.2)) return {};
  return {
    change: { branch: brief.branch.name, commit: newCommit(), commits: 1, files: 1, additions: 1, deletions: 0 },
  };
}
