/** An agent whose autonomy is "ask" starts a job only when a person has said yes to it, as it stands. */
import type { Wait } from "../../../protocol/jobs.ts";
import { DAY } from "../../../protocol/time.ts";
import { codeBlock } from "../../../protocol/words.ts";
import { ask, describeAnswer, latestAbout, type Question, requireApproval, withdraw } from "../approvals/approvals.ts";
import type { FreshEvent } from "../context.ts";
import { type LedgerContext, onBehalfOf } from "../ledger/context.ts";
import { stop } from "../ledger/controls.ts";
import { openJobsOn, readyJobs, requireJob } from "../ledger/queries.ts";
import type { JobRow } from "../ledger/schema.ts";
import { profileOf } from "../tickets/members.ts";
import { findTicket } from "../tickets/read.ts";

const subjectOf = ({ id }: JobRow) => ({ kind: "run" as const, key: String(id) });
const mustAsk = (ctx: LedgerContext, { agent }: JobRow) => profileOf(ctx, agent).autonomy === "ask";

export function whyUnapproved(ctx: LedgerContext, job: JobRow): Wait | null {
  if (!mustAsk(ctx, job)) return null;
  const approval = latestAbout(ctx, subjectOf(job));
  if (approval?.state === "approved") return null;
  return { kind: "approval", message: `The agent ${job.agent} asks before it runs`, approvalId: approval?.id };
}

function questionAbout(ctx: LedgerContext, job: JobRow): Question {
  const ticket = findTicket(ctx, job.ticketId);
  const { agent, ticketId, context, cause } = job;
  const parts = [ticket?.description, context && `Instructions: ${context}`, cause.detail && codeBlock(cause.detail)];
  return {
    subject: subjectOf(job),
    ticketId,
    title: `Run ${agent} ${ticket ? `on #${ticket.id}: ${ticket.title}` : `for "${cause.automationId}"`}`,
    content: parts.filter(Boolean).join("\n\n"),
    patienceMs: 7 * DAY,
  };
}

function keepAsking(ctx: LedgerContext, job: JobRow): void {
  if (job.state !== "ready" || !mustAsk(ctx, job)) withdraw(ctx, subjectOf(job));
  else ask(onBehalfOf(ctx, job, { ...ctx.actor, kind: "agent", name: job.agent ?? "" }), questionAbout(ctx, job));
}

export function askAboutJob(ctx: LedgerContext, { data }: { data: { jobId: number } }): void {
  keepAsking(ctx, requireJob(ctx, data.jobId));
}

export function askAboutTicket(ctx: LedgerContext, { ticketId, data }: FreshEvent<"ticket.changed">): void {
  if (!data.fields.includes("title") && !data.fields.includes("description")) return;
  for (const job of openJobsOn(ctx, ticketId)) keepAsking(ctx, job);
}

export function followAutonomy(ctx: LedgerContext, { data }: FreshEvent<"board.changed">): void {
  if (data.what === "members") for (const job of [...readyJobs(ctx)]) keepAsking(ctx, job);
}

export function stopIfRefused(ctx: LedgerContext, { data }: FreshEvent<"approval.ended">): void {
  if (data.subject.kind !== "run" || (data.state !== "rejected" && data.state !== "expired")) return;
  const job = requireJob(ctx, Number(data.subject.key));
  if (job.endedAt === null) stop(ctx, job, describeAnswer(requireApproval(ctx, data.approvalId)));
}
