/** The kickbacks that are known as they happen. Whether a comment was one, only the report of the run that read it says. */
import { and, eq, isNotNull } from "drizzle-orm";
import { authorOf } from "../../../protocol/calls.ts";
import { requireApproval } from "../approvals/approvals.ts";
import { requireChange } from "../changes/queries.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { newestRuns } from "../ledger/queries.ts";
import { runs } from "../ledger/schema.ts";
import { roleOfStatus, sendsBack } from "../tickets/columns.ts";
import { findTicket } from "../tickets/read.ts";
import { allStages } from "../workflow/stages.ts";
import { type Kickback, openCycle, unsettledOn, updateCycle } from "./store.ts";

const RUNS_TO_CONSIDER = 20;

/** Work that no agent has handed in cannot come back to one. */
function kickBack(
  ctx: BoardContext,
  ticketId: number | null,
  kickback: Omit<Kickback, "ticketId" | "agent">,
  whose?: string,
): void {
  const ticket = findTicket(ctx, ticketId);
  if (!ticket) return;
  const finished = and(eq(runs.ticketId, ticket.id), eq(runs.state, "succeeded"), isNotNull(runs.agent));
  const workers = newestRuns(ctx, finished, RUNS_TO_CONSIDER).flatMap(({ agent, report }) =>
    report?.verdict ? [] : [agent],
  );
  const agent = workers.find((name) => name === (whose ?? ticket.assignee)) ?? workers[0];
  if (agent) openCycle(ctx, { ...kickback, ticketId: ticket.id, agent });
}

export function noteVerdict(ctx: BoardContext, { ticketId, data }: FreshEvent<"change.reviewed">): void {
  const { review } = requireChange(ctx, data.changeId);
  if (review?.verdict !== "request_changes") return;
  kickBack(ctx, ticketId, { kind: "review", by: { kind: "agent", name: review.reviewer }, text: review.summary });
}

export function noteRemarks(ctx: BoardContext, { ticketId, data }: FreshEvent<"change.remarked">): void {
  const text = requireChange(ctx, data.changeId).remarks.slice(-data.count).join("\n\n");
  kickBack(ctx, ticketId, { kind: "review", by: { kind: "integration", name: "GitHub" }, text });
}

export function noteRejection(ctx: BoardContext, { ticketId, data }: FreshEvent<"approval.ended">): void {
  // Keeping words off an issue says nothing against the work.
  if (data.state !== "rejected" || data.subject.kind === "post") return;
  const { note, decidedBy, document } = requireApproval(ctx, data.approvalId);
  const writer = allStages(ctx).find((stage) => stage.document === document?.name)?.writer;
  if (note?.trim() && decidedBy) kickBack(ctx, ticketId, { kind: "approval", by: decidedBy, text: note }, writer);
}

export function followReopening(ctx: BoardContext, { ticketId, actor, data }: FreshEvent<"ticket.changed">): void {
  if (!data.status || ticketId === null) return;
  const [from, to] = [roleOfStatus(ctx, data.status.from), roleOfStatus(ctx, data.status.to)];
  const waiting = unsettledOn(ctx, ticketId).filter(({ state }) => state === "waiting");
  const isPersons = actor.kind === "person";

  if (isPersons && sendsBack(from, to) && waiting.length === 0) {
    kickBack(ctx, ticketId, { kind: "reopening", by: authorOf(actor), text: "" });
  }
  for (const cycle of waiting) {
    const isUndone = isPersons && to === "review" && cycle.kind === "reopening";
    if (to === "done" || isUndone) updateCycle(ctx, cycle, { state: "dropped" });
  }
}
