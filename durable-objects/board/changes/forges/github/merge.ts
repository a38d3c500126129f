/** Whoever calls these has just read the pull request, so one that an earlier attempt merged never gets here. */
import type { MergeResult } from "../../../../../protocol/evidence.ts";
import type { GitHub } from "./client.ts";
import { type PullRequest, readPull } from "./pulls.ts";

const NEWEST_PULLS = 30;

/** Pinned to the head that was read. Throws when the outcome is unknown, or the head has moved after all. */
export async function mergePull(github: GitHub, pull: PullRequest, title: string): Promise<MergeResult> {
  const { data: repository } = await github.rest.repos.get(github.repo);
  const { allow_merge_commit = true, allow_squash_merge = true } = repository;
  try {
    const { data } = await github.rest.pulls.merge({
      ...github.repo,
      pull_number: pull.number,
      sha: pull.head,
      commit_title: title,
      merge_method: allow_merge_commit ? "merge" : allow_squash_merge ? "squash" : "rebase",
    });
    return { kind: "merged", commit: data.sha };
  } catch (error) {
    if (!github.isRefusal(error)) throw error;
    // GitHub also refuses a pull request that somebody has just merged.
    const { mergeCommit } = await readPull(github, pull.number);
    if (mergeCommit) return { kind: "merged", commit: mergeCommit };
    const why = github.explain(error);
    return /base branch was modified/i.test(why)
      ? { kind: "base-moved" }
      : { kind: "refused", why: `${pull.url} was not merged. ${why}` };
  }
}

/** A revert that an earlier attempt or a person has opened, known by GitHub's name for its branch. A fork's is nobody's. */
export async function findRevert(github: GitHub, { number }: PullRequest): Promise<number | undefined> {
  const { data } = await github.rest.pulls.list({ ...github.repo, state: "all", per_page: NEWEST_PULLS });
  return data.find(
    ({ head, base, state, merged_at }) =>
      head.ref.startsWith(`revert-${number}-`) && head.repo?.id === base.repo.id && (state === "open" || merged_at),
  )?.number;
}

export async function openRevert(github: GitHub, { nodeId }: PullRequest, title: string): Promise<number> {
  const answer = await github.octokit.graphql<{ revertPullRequest: { revertPullRequest: { number: number } } }>(
    "mutation ($input: RevertPullRequestInput!) { revertPullRequest(input: $input) { revertPullRequest { number } } }",
    { input: { pullRequestId: nodeId, title } },
  );
  return answer.revertPullRequest.revertPullRequest.number;
}
