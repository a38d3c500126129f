/** What the stand-in answers, by GitHub's id for each operation. The description fills in the fields left out. */
import { type Answer, type Fields, no, ok, pageOf } from "./answers.ts";
import { type HostedPull, hostRepository } from "./hosted.ts";
import { hostIssues, issueOperationsOn } from "./issues.ts";

export const REPOSITORY = "acme/shop";
export const TOKEN = "ghp_madeUpForTheStandIn";
export const INSTALLATION_TOKEN = "ghs_7_madeUpForTheStandIn";

interface CheckRun {
  name: string;
  /** Null while it runs. */
  conclusion: string | null;
  /** Makes it a job of GitHub Actions. */
  log?: string;
}

interface Said {
  user: { login: string; type: string };
  body: string;
}

/** All that a test may arrange. */
export function createWorld(bare: string) {
  return {
    ...hostRepository(bare),
    issues: hostIssues(),
    isPrivate: true,
    checkRuns: {} as Record<string, CheckRun[]>,
    statuses: {} as Record<string, { context: string; state: string; description?: string }[]>,
    deployments: [] as { sha: string; state: string; url: string }[],
    reviews: [] as (Said & { state: string })[],
    comments: [] as (Said & { pull_request_review_id: number; path: string; line: number })[],
    collaborators: {} as Record<string, string>,
    appPermissions: { contents: "write", pull_requests: "write" } as Fields,
    allowsMergeCommits: true,
    /** While set, no pull request is known to be mergeable or not. */
    isComputing: false,
    /** What a branch's rules hold against every merge. */
    rule: null as string | null,
    logs: [] as string[],
  };
}
export type World = ReturnType<typeof createWorld>;

export function operationsOn(
  world: World,
  origin: string,
): Record<string, (asked: Fields) => Answer | Promise<Answer>> {
  const repo = { id: 1, full_name: REPOSITORY, default_branch: "main", has_issues: true };

  const inBrief = ({ number, title, state, branch, head, target, mergeCommit }: HostedPull) => ({
    ...{ number, title, state, node_id: `PR_${number}`, html_url: `${origin}/${REPOSITORY}/pull/${number}` },
    head: { ref: branch, sha: head, repo },
    base: { ref: target, repo },
    merged_at: mergeCommit && "2026-01-01T00:00:00Z",
    // As on GitHub, an open pull request has a trial commit here.
    merge_commit_sha: mergeCommit ?? "f".repeat(40),
  });
  const inFull = async (pull: HostedPull) => ({
    ...inBrief(pull),
    merged: pull.mergeCommit !== null,
    mergeable: world.isComputing || pull.state === "closed" ? null : await world.isMergeable(pull),
  });
  const onPull = (answer: (pull: HostedPull, asked: Fields) => Promise<Answer>) => async (asked: Fields) => {
    await world.catchUp();
    const pull = world.pulls[Number(asked.pull_number) - 1];
    return pull ? answer(pull, asked) : no(404, "Not Found");
  };

  return {
    ...issueOperationsOn(world.issues, `${origin}/${REPOSITORY}`),
    "repos/get": () =>
      ok({
        ...repo,
        private: world.isPrivate,
        allow_merge_commit: world.allowsMergeCommits,
        permissions: { push: true },
      }),
    "apps/get-repo-installation": () => ok({ id: 42 }),
    "apps/create-installation-access-token": () =>
      ok(
        {
          token: INSTALLATION_TOKEN,
          expires_at: new Date(Date.now() + 3_600_000).toISOString(),
          permissions: world.appPermissions,
        },
        201,
      ),
    async "git/get-ref"({ ref }) {
      const sha = await world.tipOf(ref.replace(/^heads\//, ""));
      return sha ? ok({ object: { sha } }) : no(404, "Not Found");
    },

    async "pulls/list"({ head, state = "open" }) {
      await world.catchUp();
      const matches = (pull: HostedPull) =>
        ["all", pull.state].includes(state) && (!head || head === `acme:${pull.branch}`);
      return ok(world.pulls.filter(matches).map(inBrief).reverse());
    },
    async "pulls/create"({ head, base, title, body }) {
      const isTaken = world.pulls.some(({ branch, state }) => branch === head && state === "open");
      if (isTaken || !(await world.tipOf(head))) return no(422, "Validation Failed");
      return ok(await inFull(Object.assign(await world.open(head, title, base), { body })), 201);
    },
    "pulls/get": onPull(async (pull) => ok(await inFull(pull))),
    "pulls/update": onPull(async (pull, { title = pull.title, state = pull.state }) =>
      ok(await inFull(Object.assign(pull, { title, state }))),
    ),
    "pulls/merge": onPull(async (pull, { sha = pull.head, commit_title, merge_method }) => {
      if (pull.state === "closed") return no(405, "Pull Request is not mergeable");
      if (sha !== pull.head) return no(409, "Head branch was modified. Review and try the merge again.");
      if (world.rule) return no(405, world.rule);
      if (merge_method === "merge" && !world.allowsMergeCommits) return no(405, "Merge commits are not allowed.");
      const commit = await world.merge(pull, commit_title, merge_method);
      return commit ? ok({ sha: commit, merged: true }) : no(405, "Pull Request is not mergeable");
    }),
    "pulls/list-reviews": (asked) => ok(pageOf(world.reviews, asked)),
    "pulls/list-review-comments": (asked) => ok(pageOf(world.comments, asked)),
    "repos/get-collaborator-permission-level": ({ username }) =>
      ok({ permission: world.collaborators[username] ?? "read" }),

    "checks/list-for-ref"(asked) {
      const check_runs = pageOf(world.checkRuns[asked.ref] ?? [], asked).map(({ id, name, conclusion, log }) => {
        if (log && !world.logs.includes(log)) world.logs.push(log);
        const job = log ? { id: 1000 + world.logs.indexOf(log), app: { slug: "github-actions" } } : { id };
        return { ...job, name, conclusion, status: conclusion ? "completed" : "in_progress" };
      });
      return ok({ check_runs });
    },
    "repos/get-combined-status-for-ref": (asked) =>
      ok({ state: "pending", statuses: pageOf(world.statuses[asked.ref] ?? [], asked) }),
    "actions/list-workflow-runs-for-repo": () => ok({}),
    "actions/download-job-logs-for-workflow-run": ({ job_id }) => ({
      status: 302,
      headers: { location: `${origin}/logs/${Number(job_id) - 1000}` },
    }),

    "repos/list-deployments": ({ sha }) =>
      ok(world.deployments.flatMap((each, index) => (each.sha === sha ? [{ id: index + 1, sha }] : [])).reverse()),
    "repos/list-deployment-statuses"({ deployment_id }) {
      const { state, url } = world.deployments[Number(deployment_id) - 1];
      return ok([{ state, environment_url: url }]);
    },
  };
}

/** The one GraphQL mutation that Signalbox uses, which the OpenAPI description does not cover. */
export async function revertPullRequest(world: World, { pullRequestId, title }: Fields): Promise<Answer> {
  const merged = world.pulls.find(({ number, mergeCommit }) => `PR_${number}` === pullRequestId && mergeCommit);
  const opened = merged && (await world.openRevert(merged, title));
  if (!opened) return ok({ data: null, errors: [{ message: "This pull request cannot be reverted automatically" }] });
  return ok({ data: { revertPullRequest: { revertPullRequest: { number: opened.number } } } });
}
