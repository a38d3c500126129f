import { onlyAnswers } from "../../protocol/steering.ts";
import { readConfig } from "../agents/config.ts";
import { asFailure, Failure, messageOf } from "../failure.ts";
import { workName } from "../git/branch.ts";
import { captureAndRemove, salvage } from "../git/capture.ts";
import { fetchBase } from "../git/clone.ts";
import { describeLeftOut } from "../git/left-out.ts";
import { findUnseen } from "../git/unseen.ts";
import { worktreeDir } from "../git/worktree.ts";
import { claudeProjectDir } from "../host/environment.ts";
import type { Work } from "../lease/completion.ts";
import type { AgentRun } from "../lease/run.ts";
import { paragraphs } from "../prompt/markup.ts";
import { remove } from "../state.ts";
import { deliverAttachments } from "./attachments.ts";
import { converse } from "./conversation.ts";
import { equip, equipmentDirs } from "./equipment.ts";
import type { Host } from "./host.ts";
import { GivenReport, reportOf } from "./report.ts";
import { carryOutReview } from "./review.ts";
import { snapshotAfter } from "./snapshots.ts";
import { checkpointUntil, discardWork, prepareWorkplace, saveWork } from "./workplace.ts";

/** An agent's job: Claude works in a worktree, and what it made is kept. */
export async function runAgent(run: AgentRun, host: Host): Promise<Work> {
  const { review } = run.lease.brief;
  // Closes whatever was opened for the run.
  const over = new AbortController();
  const live = { ...run, signal: AbortSignal.any([run.signal, over.signal]) };
  try {
    return await (review ? carryOutReview(live, host, review) : carryOut(live, host));
  } finally {
    over.abort();
    const name = workName(run.lease);
    const dirs = Object.values(equipmentDirs(run, host));
    if (!run.lease.brief.ticket) dirs.push(claudeProjectDir(host.env, worktreeDir(host.clone, name)));
    await Promise.all([...dirs.map(remove), salvage(host.clone, name)]).catch((error) =>
      run.transcript.add({ kind: "notice", text: `The run's files are not cleared away: ${messageOf(error)}` }),
    );
  }
}

async function carryOut(run: AgentRun, host: Host): Promise<Work> {
  const clone = { ...host.clone, signal: run.signal };
  const base = await fetchBase(clone);
  const unseen = await findUnseen(clone, base).catch((error) => [`The checkout cannot be read: ${messageOf(error)}`]);
  for (const text of unseen) run.transcript.add({ kind: "notice", text });
  const config = await readConfig(clone, base);
  const launch = await equip(run, host, base, config);
  const workplace = await prepareWorkplace(run, host, base, config);

  const talking = new AbortController();
  const checkpoints = workplace.record && checkpointUntil(talking.signal, run, host.clone, workplace.record);
  const session = await converse(run, { ...launch, cwd: workplace.dir }, host, workplace.notes).finally(() => {
    talking.abort();
    return checkpoints;
  });

  const work = {
    end: session.failure ?? reportOf(session, GivenReport),
    costUsd: session.costUsd,
    denials: session.denials,
  };
  const report = work.end instanceof Failure ? undefined : work.end;
  const { steering } = run.lease.brief;
  const given = { ...steering, commentIds: [...steering.commentIds, ...session.heardLive] };
  let warning = "";
  try {
    if (!workplace.record) return work;
    const { commit, leftOut } = await captureAndRemove(host.clone, workplace.record);
    warning = describeLeftOut(leftOut);
    const move = onlyAnswers(given, report?.responses)
      ? await discardWork(run, host, workplace, commit)
      : await saveWork(run, host, base, workplace, commit, report !== undefined);
    return { ...work, end: withWarning(work.end, warning), move };
  } catch (error) {
    return { ...work, end: withWarning(asFailure(error), warning) };
  } finally {
    await snapshotAfter(run, host);
    await deliverAttachments(run, host, equipmentDirs(run, host).attachmentsDir);
  }
}

/** In the summary, which is the part of a run that every view of its ticket shows. */
function withWarning(end: Work["end"], warning: string): Work["end"] {
  if (!warning) return end;
  if (end instanceof Failure) return new Failure(end.reason, paragraphs(end.message, warning), end.retryAt);
  return { ...end, summary: paragraphs(warning, end.summary) };
}
