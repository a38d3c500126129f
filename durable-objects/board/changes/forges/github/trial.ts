/** The test of a connection. It only reads, so it takes GitHub's word for what the credential may write. */
import type { Finding } from "../../../../../protocol/forges.ts";
import { NO_CHECK_RUNS } from "./ci.ts";
import { type GitHub, statusOf } from "./client.ts";

const FIND = "find the repository";

/** `attached` is the repository that the board's runners work in, as host/owner/name. */
export async function tryConnection(github: GitHub, attached: string | null, withIssues: boolean): Promise<Finding[]> {
  try {
    await github.signIn();
    return await tryEach(github, attached, withIssues);
  } catch (error) {
    const unseen =
      "GitHub shows this credential no such repository. Check the name, and that the App is installed on it or the token's owner has access";
    return [{ what: FIND, missing: statusOf(error) === 404 ? unseen : github.explain(error) }];
  }
}

async function tryEach(github: GitHub, attached: string | null, withIssues: boolean): Promise<Finding[]> {
  const { rest, installation } = github;
  const { data: repository, headers } = await rest.repos.get(github.repo);
  const one = { ...github.repo, per_page: 1 };
  const onBase = { ...one, ref: repository.default_branch };

  const isAnother = attached !== null && !attached.toLowerCase().endsWith(`/${repository.full_name.toLowerCase()}`);
  const findings: Finding[] = [
    { what: FIND, missing: isAnother ? `This board's runners work in another one, ${attached}` : null },
  ];

  const scopes = headers["x-oauth-scopes"]?.split(/,\s*/);
  const hasScope = !scopes || scopes.includes("repo") || (!repository.private && scopes.includes("public_repo"));
  const writes = [
    ["open pull requests", "pull_requests", "Pull requests"],
    ["merge and revert", "contents", "Contents"],
    ...(withIssues ? [["comment on, label and close issues", "issues", "Issues"] as const] : []),
  ] as const;
  for (const [what, key, permission] of writes) {
    const ofApp = installation?.permissions[key] === "write" ? null : `The App needs ${permission}: read and write`;
    const ofOwner = repository.permissions?.push ? null : "The token's owner needs write access to the repository";
    findings.push({ what, missing: installation ? ofApp : hasScope ? ofOwner : "The token needs the repo scope" });
  }

  const needs = (permission: string) => `The credential needs ${permission}: read`;
  const reads: [what: string, remedy: string, ask: () => Promise<unknown>][] = [
    ["read check runs", NO_CHECK_RUNS, () => rest.checks.listForRef(onBase)],
    ["read commit statuses", needs("Commit statuses"), () => rest.repos.getCombinedStatusForRef(onBase)],
    ["read the logs of failed jobs", needs("Actions"), () => rest.actions.listWorkflowRunsForRepo(one)],
    ["find previews among deployments", needs("Deployments"), () => rest.repos.listDeployments(one)],
  ];
  if (withIssues && repository.has_issues)
    reads.push(["read issues", needs("Issues"), () => rest.issues.listForRepo(one)]);
  else if (withIssues) findings.push({ what: "read issues", missing: "The repository has its issues switched off" });
  for (const [what, remedy, ask] of reads) {
    const whyNot = (error: unknown) =>
      statusOf(error) === 403 && github.isRefusal(error) ? remedy : github.explain(error);
    findings.push({ what, missing: await ask().then(() => null, whyNot) });
  }
  return findings;
}
