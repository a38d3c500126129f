/** The stand-in that the forge's tests use, with its repository in memory and no server. */
import { MINUTE } from "../../../protocol/time.ts";
import { type Answer, no } from "../../forges/github/answers.ts";
import { type HostedPull, hostPulls } from "../../forges/github/hosted.ts";
import { createWorld, operationsOn, revertPullRequest } from "../../forges/github/operations.ts";
import type { Fate } from "../platform/fate.ts";
import type { Repository } from "./repository.ts";

export const GITHUB = "github.example.com";

const routes = Object.entries({
  "repos/get": "GET ",
  "git/get-ref": "GET /git/ref/(?<ref>.+)",
  "pulls/list": "GET /pulls",
  "pulls/create": "POST /pulls",
  "pulls/get": "GET /pulls/(?<pull_number>\\d+)",
  "pulls/update": "PATCH /pulls/(?<pull_number>\\d+)",
  "pulls/merge": "PUT /pulls/(?<pull_number>\\d+)/merge",
  "pulls/list-reviews": "GET /pulls/\\d+/reviews",
  "pulls/list-review-comments": "GET /pulls/\\d+/comments",
  "checks/list-for-ref": "GET /commits/(?<ref>\\w+)/check-runs",
  "repos/get-combined-status-for-ref": "GET /commits/(?<ref>\\w+)/status",
  "actions/list-workflow-runs-for-repo": "GET /actions/runs",
  "repos/list-deployments": "GET /deployments",
}).map(([id, route]) => ({ id, pattern: new RegExp(`^${route}$`) }));

export function createGitHub(fate: Fate, repository: Repository) {
  /** From a revert's own commit to the one that it takes back. */
  const undoes = new Map<string, string>();
  const tipOf = async (branch: string) => (branch === "main" ? repository.base : (repository.tips.get(branch) ?? ""));
  const { pulls, open } = hostPulls(tipOf);
  const isMergeable = async ({ head }: HostedPull) => !repository.merges.has(head);

  /** CI takes a while over each commit, and then mostly passes. */
  function startCi(commit: string): void {
    if (commit in world.statuses) return;
    const status = { context: "ci", state: "pending" };
    world.statuses[commit] = [status];
    const finish = () => Object.assign(status, { state: fate.strikes("failing CI", 0.1) ? "failure" : "success" });
    fate.clock.after(fate.dice.between(0, MINUTE / 3), finish, null);
  }

  const world = Object.assign(createWorld(""), {
    ...{ pulls, tipOf, open, isMergeable },
    async catchUp() {
      for (const pull of pulls.filter(({ state }) => state === "open")) {
        pull.head = await tipOf(pull.branch);
        startCi(pull.head);
      }
    },
    async merge(pull: HostedPull) {
      const undone = undoes.get(pull.head);
      pull.mergeCommit = undone ? repository.revert(undone) : repository.merge(pull.head);
      pull.state = "closed";
      return pull.mergeCommit;
    },
    openRevert({ number, branch, head }: HostedPull, title: string) {
      const [name, commit] = [`revert-${number}-${branch}`, repository.newCommit()];
      repository.tips.set(name, commit);
      undoes.set(commit, head);
      return open(name, title);
    },
  });
  const operations = operationsOn(world, `https://${GITHUB}`);

  async function answer({ pathname, searchParams }: URL, { method, body }: RequestInit): Promise<Answer> {
    if (fate.strikes("GitHub's rate limit", 0.003)) return no(429, "Rate limit exceeded", { "retry-after": "40" });
    const fields = JSON.parse(String(body ?? "{}"));
    if (pathname.endsWith("/graphql")) return revertPullRequest(world, fields.variables.input);

    const asked = `${method} ${decodeURIComponent(pathname).replace(/^.*\/repos\/\w+\/\w+/, "")}`;
    const route = routes.find(({ pattern }) => pattern.test(asked));
    fate.require(route, "GitHub is asked only what the simulation can answer", asked);
    const inPath = route?.pattern.exec(asked)?.groups;
    return operations[String(route?.id)]({ ...inPath, ...Object.fromEntries(searchParams), ...fields });
  }

  return async (url: URL, init: RequestInit) => {
    const { status, body, headers } = await answer(url, init);
    return Response.json(body, { status, headers });
  };
}
