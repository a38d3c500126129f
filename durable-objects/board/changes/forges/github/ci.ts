/** Check runs and commit statuses are two systems, and a repository may use either or both. */
import type { Pull } from "../../../../../protocol/changes.ts";
import { limits } from "../../../../../protocol/limits.ts";
import { codeBlock, shorten } from "../../../../../protocol/words.ts";
import { type GitHub, statusOf } from "./client.ts";

const MAX_LOGS = 3;
const LOG_WINDOW_CHARS = 100_000;

export const NO_CHECK_RUNS =
  "The credential may not read check runs. A fine-grained token never can: use a classic token, or an App with Checks: read";

interface Check {
  name: string;
  /** In GitHub's word. */
  state: string;
  summary: string;
  /** Set for a job of GitHub Actions, which has a log. */
  jobId?: number;
}

/** Any other word, one that GitHub adds later included, is a failure. */
const meanings: Record<string, Pull["ci"]> = {
  success: "passed",
  pending: "pending",
  neutral: "none",
  skipped: "none",
};
const meaningOf = ({ state }: Check) => meanings[state] ?? "failed";
const worstFirst = ["failed", "pending", "passed", "none"] as const;

export async function readCi(github: GitHub, ref: string): Promise<Pick<Pull, "ci" | "ciReport">> {
  const found = [...(await readCheckRuns(github, ref)), ...(await readStatuses(github, ref))];
  const checks = worstFirst.flatMap((meaning) => found.filter((check) => meaningOf(check) === meaning));

  const failures: string[] = [];
  for (const { name, summary, jobId } of checks.filter((check) => meaningOf(check) === "failed").slice(0, MAX_LOGS)) {
    const words = (jobId && (await readLog(github, jobId))) || summary;
    if (words) failures.push(`${name}\n${codeBlock(words)}`);
  }
  const list = shorten(checks.map(({ name, state }) => `${name}: ${state}`).join("\n"), limits.checkOutputChars / 2);
  return { ci: checks[0] ? meaningOf(checks[0]) : "none", ciReport: [list, ...failures].join("\n\n") };
}

async function readCheckRuns(github: GitHub, ref: string): Promise<Check[]> {
  try {
    return await github.readAll(
      `check runs of ${ref}`,
      (params) => github.rest.checks.listForRef({ ...params, ref }),
      ({ check_runs }) =>
        check_runs.map(({ id, name, status, conclusion, output, app }) => ({
          name,
          state: status === "completed" ? String(conclusion) : "pending",
          summary: shorten(output.summary ?? output.title ?? "", limits.reasonChars),
          jobId: app?.slug === "github-actions" ? Number(id) : undefined,
        })),
    );
  } catch (error) {
    throw statusOf(error) === 403 ? new Error(NO_CHECK_RUNS, { cause: error }) : error;
  }
}

/** The combined `state` is no use: it is "pending" for ever where there are no statuses. */
function readStatuses(github: GitHub, ref: string): Promise<Check[]> {
  return github.readAll(
    `statuses of ${ref}`,
    (params) => github.rest.repos.getCombinedStatusForRef({ ...params, ref }),
    ({ statuses }) =>
      statuses.map(({ context, state, description }) => ({ name: context, state, summary: description ?? "" })),
  );
}

/** A failure is one with or without its log. */
async function readLog(github: GitHub, jobId: number): Promise<string> {
  try {
    return await github.readOnce(`log ${jobId}`, () => downloadEnd(github, jobId));
  } catch (error) {
    return `Its log could not be read. ${github.explain(error)}`;
  }
}

async function downloadEnd(github: GitHub, jobId: number): Promise<string> {
  // The log is on another host, which must not be sent the credential.
  const request = { redirect: "manual" } as const;
  const { headers } = await github.rest.actions.downloadJobLogsForWorkflowRun({
    ...github.repo,
    job_id: jobId,
    request,
  });
  const { ok, status, body } = await fetch(String(headers.location), { signal: github.signal });
  let end = "";
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? [])
    end = (end + text).slice(-LOG_WINDOW_CHARS);
  if (!ok) throw new Error(`Its host answered ${status}`);

  const lines = end
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.replace(/^\d{4}-\S+Z /, ""));
  // What follows the last error is the job tidying up.
  const last = lines.findLastIndex((line) => line.startsWith("##[error]"));
  return lines
    .slice(0, last + 1 || undefined)
    .join("\n")
    .slice(-limits.checkOutputChars)
    .toWellFormed();
}
