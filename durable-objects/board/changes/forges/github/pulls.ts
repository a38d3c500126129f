/** Pull requests and branches, cut down to what Signalbox goes by. */
import type { ChangeRow } from "../../schema.ts";
import type { GitHub } from "./client.ts";

export type PullRequest = Awaited<ReturnType<typeof readPull>>;

export function readPull(github: GitHub, number: number) {
  return github.read(
    `pull ${number}`,
    (params) => github.rest.pulls.get({ ...params, pull_number: number }),
    ({ node_id, html_url, state, merged, merge_commit_sha, mergeable, head, base }) => ({
      number,
      nodeId: node_id,
      url: html_url,
      isOpen: state === "open",
      // Until the merge, that field holds a trial commit.
      mergeCommit: merged ? merge_commit_sha : null,
      mergeable,
      branch: head.ref,
      head: head.sha,
      target: base.ref,
      defaultBranch: base.repo.default_branch,
    }),
  );
}

/** A closed one counts only if it is of this very commit, since an earlier board may have used the branch's name. */
export async function findPull(github: GitHub, { branch, head }: ChangeRow) {
  const { data } = await github.rest.pulls.list({
    ...github.repo,
    head: `${github.repo.owner}:${branch}`,
    state: "all",
  });
  return data.find(({ state }) => state === "open") ?? data.find((pull) => pull.head.sha === head);
}

export async function openPull(github: GitHub, { branch }: ChangeRow, wording: { title: string; body: string }) {
  const { data: repository } = await github.rest.repos.get(github.repo);
  const { data } = await github.rest.pulls.create({
    ...github.repo,
    ...wording,
    head: branch,
    base: repository.default_branch,
  });
  return data;
}

export async function tipOf(github: GitHub, branch: string): Promise<string> {
  const { data } = await github.rest.git.getRef({ ...github.repo, ref: `heads/${branch}` });
  return data.object.sha;
}
