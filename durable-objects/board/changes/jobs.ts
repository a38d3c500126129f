/** The jobs that a change needs, and their kinds. */

import type { CheckBrief, MergeBrief } from "../../../protocol/evidence.ts";
import type { Cause } from "../../../protocol/jobs.ts";
import { limits } from "../../../protocol/limits.ts";
import { shorten } from "../../../protocol/words.ts";
import { randomId } from "../../runtime/context.ts";
import type { JobKind, LedgerContext } from "../ledger/context.ts";
import { type Proposal, proposeJob } from "../ledger/propose.ts";
import { openJobsOn } from "../ledger/queries.ts";
import type { JobRow } from "../ledger/schema.ts";
import { getPolicy } from "../settings/settings.ts";
import { findTicket } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { baseToMergeOn, ofHead } from "./gate.ts";
import { EVERY_PATH, isProposal } from "./proposal.ts";
import { type About, aboutOf, isUnmerged, requireChange } from "./queries.ts";
import type { ChangeRow } from "./schema.ts";

function propose(ctx: LedgerContext, kind: Cause["kind"], work: Omit<Proposal, "cause" | "causeKey">, detail?: string) {
  const cause = { kind, by: ctx.actor.name, automationId: null, eventSeq: ctx.causeSeq ?? 0, detail, ...ctx.lineage };
  proposeJob(ctx, { ...work, cause, causeKey: `${kind}:${randomId(ctx)}` });
}

export function proposeFor(
  ctx: LedgerContext,
  change: ChangeRow,
  task: About["task"],
  work: Pick<Proposal, "kind" | "ticket"> & { agent?: string },
): void {
  const about: About = { changeId: change.id, commit: change.head, task };
  const isRepair = task === "revert" || (task !== "merge" && change.repairs > 0);
  propose(ctx, task, { agent: null, ...work, input: { about }, isRepair });
}

export function proposeRepair(ctx: LedgerContext, ticket: TicketRow, task: string, detail: string): void {
  const work = { kind: "agent", ticket, agent: ticket.assignee, context: task, isRepair: true };
  propose(ctx, "repair", work, shorten(detail, limits.summaryChars) || undefined);
}

export function whyOutdated(ctx: LedgerContext, job: JobRow): string | null {
  const about = aboutOf(job);
  if (!about || about.task === "revert") return null;
  const change = requireChange(ctx, about.changeId);
  if (!isUnmerged(change)) return `The change is ${change.state}`;
  if (change.head !== about.commit) return "The change has a newer commit";
  if (about.task === "merge") return change.state === "merging" ? null : "The merge is off";
  const isOvertaken = openJobsOn(ctx, job.ticketId).some(
    ({ agent }) => agent !== null && change.authors.includes(agent),
  );
  return isOvertaken && job.state === "ready" ? "Its author has more to do" : null;
}

export const changeOf = (ctx: LedgerContext, job: JobRow) => requireChange(ctx, aboutOf(job)?.changeId ?? 0);

export const checkJobs: JobKind = {
  whyMoot: whyOutdated,

  start(ctx, job): CheckBrief {
    const change = changeOf(ctx, job);
    const protectedPaths = isProposal(change) ? [EVERY_PATH] : getPolicy(ctx).protectedPaths;
    return { kind: "check", branch: change.branch, commit: change.head, protectedPaths };
  },
};

export const mergeJobs: JobKind = {
  whyMoot: whyOutdated,

  start(ctx, job): MergeBrief {
    const change = changeOf(ctx, job);
    const { ticketId, branch, head, mergeCommit } = change;
    const action = aboutOf(job)?.task === "revert" ? "revert" : "merge";
    const subject = `#${ticketId}: ${findTicket(ctx, ticketId)?.title ?? branch}`;
    return {
      ...{ kind: "merge", action, branch, commit: head, mergeCommit },
      base: baseToMergeOn(change),
      forkPoint: ofHead(change, change.evidence)?.forkPoint ?? null,
      message: `${action === "revert" ? "Revert" : "Merge"} ticket ${subject}`,
    };
  },
};
