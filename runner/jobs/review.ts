/**
 * A change's review. Nothing that its author wrote is obeyed or run outside the sandbox: instructions and checks come
 * from the default branch, and the reviewer has no tool that writes or runs what it likes.
 */
import { mkdir } from "node:fs/promises";
import type { ReviewBrief } from "../../protocol/leases.ts";
import { ReviewerReport } from "../../protocol/runs.ts";
import { readConfig } from "../agents/config.ts";
import { readingTools } from "../claude/arguments.ts";
import { Failure } from "../failure.ts";
import { workName } from "../git/branch.ts";
import { salvage } from "../git/capture.ts";
import { type Clone, fetchBase, fetchRefs } from "../git/clone.ts";
import { readDiff } from "../git/diff.ts";
import { obtain } from "../git/history.ts";
import { createWorktree } from "../git/worktree.ts";
import type { Work } from "../lease/completion.ts";
import type { AgentRun } from "../lease/run.ts";
import { notesForReviewer } from "../prompt/review.ts";
import { checkTool } from "../review/check-tool.ts";
import { pageTool } from "../review/page-tool.ts";
import { serveTools } from "../review/server.ts";
import { deliverAttachments } from "./attachments.ts";
import { converse } from "./conversation.ts";
import { equip, equipmentDirs } from "./equipment.ts";
import type { Host } from "./host.ts";
import { GivenReport, reportOf } from "./report.ts";

const GivenVerdict = GivenReport.pick({
  summary: true,
  concerns: true,
  followUps: true,
  lesson: true,
  brokenLessons: true,
})
  .extend({ verdict: ReviewerReport.shape.verdict })
  .transform((report) => ({ ...report, outcome: "done" as const }));

export async function carryOutReview(claimed: AgentRun, host: Host, review: ReviewBrief): Promise<Work> {
  const run = withReadingTools(claimed);
  const { lease } = run;
  const { commit, previewUrl } = review;
  const clone = { ...host.clone, signal: run.signal };
  const base = await fetchBase(clone);
  const config = await readConfig(clone, base);
  const [name, branch] = [workName(lease), lease.brief.branch.name];

  await requireCommit(clone, branch, commit);
  await salvage(host.clone, name);
  const { cwd } = await createWorktree(clone, base, { name, branch, commit, author: lease.job.agent ?? "agent" });
  const notes = notesForReviewer(review, base, await readDiff(clone, base.commit, commit));

  const { attachmentsDir } = equipmentDirs(run, host);
  await mkdir(attachmentsDir, { recursive: true });
  const server = await serveTools(run, [
    ...(config.checks.length > 0 ? [checkTool(host, base, { commit, config, secrets: run.secrets })] : []),
    ...(previewUrl ? [pageTool({ previewUrl, commit, dir: attachmentsDir, env: host.env, secrets: run.secrets })] : []),
  ]);
  try {
    const launch = await equip(run, host, base, config, server.entry);
    const session = await converse(run, { ...launch, cwd }, host, notes);
    const { failure, costUsd, denials } = session;
    return { end: failure ?? reportOf(session, GivenVerdict), costUsd, denials };
  } finally {
    await server.close();
    await deliverAttachments(run, host, attachmentsDir);
  }
}

/** A profile's MCP servers go too, since they start in the worktree and could run what is there. */
function withReadingTools(run: AgentRun): AgentRun {
  const { brief } = run.lease;
  const profile = { ...brief.profile, access: "read-only" as const, allowedTools: readingTools, mcpServers: [] };
  return { ...run, lease: { ...run.lease, brief: { ...brief, profile } } };
}

/** Not every remote gives a commit by its hash, so the branch is fetched first. */
async function requireCommit(clone: Clone, branch: string, commit: string): Promise<void> {
  await fetchRefs(clone, [`refs/heads/${branch}`]);
  if (await obtain(clone, commit)) return;
  throw new Failure("commit-missing", `The remote no longer has ${commit}, which was the head of ${branch}.`);
}
