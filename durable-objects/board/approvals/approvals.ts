/**
 * The one way to put a question to a person. An answer covers the exact words that were asked: whoever asks again with
 * other words withdraws the question, and whoever answers must show the digest of what they read. What waits for the
 * answer learns of it from `approval.ended`.
 */

import { and, desc, eq, isNull, lte } from "drizzle-orm";
import { hash } from "../../../directory/secrets.ts";
import type { Approval, ApprovalState } from "../../../protocol/approvals.ts";
import { authorOf } from "../../../protocol/calls.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import type { Chore } from "../../runtime/context.ts";
import { earliestOf, given, prepared } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { noSuch } from "../events/pruned.ts";
import { type ApprovalRow, approvals } from "./schema.ts";

type Subject = Approval["subject"];

export interface Question extends Pick<ApprovalRow, "ticketId" | "title" | "content"> {
  subject: Subject;
  document?: ApprovalRow["document"];
  patienceMs: number;
}

export const isPending = isNull(approvals.endedAt);

export function requireApproval(ctx: BoardContext, id: number): ApprovalRow {
  const approval = ctx.db.select().from(approvals).where(eq(approvals.id, id)).get();
  if (!approval) throw noSuch(ctx, `approval ${id}`);
  return approval;
}

const latestBySubject = prepared((db) =>
  db
    .select()
    .from(approvals)
    .where(and(eq(approvals.kind, given("kind")), eq(approvals.key, given("key"))))
    .orderBy(desc(approvals.id))
    .limit(1),
);

export function latestAbout(ctx: BoardContext, { kind, key }: Subject): ApprovalRow | undefined {
  return latestBySubject(ctx).get({ kind, key });
}

/** Safe to repeat: the same words are asked once. A document outlives an answer, and can come up again. */
export function ask(ctx: BoardContext, question: Question): ApprovalRow {
  const { subject, ticketId, title, content, document, patienceMs } = question;
  const digest = hash(JSON.stringify([title, content, document]));
  const latest = latestAbout(ctx, subject);
  if (latest?.digest === digest && (document ? latest.state === "pending" : latest.state !== "withdrawn"))
    return latest;

  withdraw(ctx, subject);
  const approval = ctx.db
    .insert(approvals)
    .values({
      ...{ ...subject, ticketId, title, content, document, digest, state: "pending", askedBy: authorOf(ctx.actor) },
      ...{ createdAt: ctx.now, expiresAt: ctx.now + Math.ceil(patienceMs) },
    })
    .returning()
    .get();
  appendEvent(ctx, "approval.asked", ticketId, { approvalId: approval.id, title });
  return approval;
}

export function withdraw(ctx: BoardContext, subject: Subject): void {
  const latest = latestAbout(ctx, subject);
  if (latest?.state === "pending") end(ctx, latest, "withdrawn");
}

export function decide(ctx: BoardContext, { id, decision, digest, note }: Input<"decideApproval">): ApprovalRow {
  const approval = requireApproval(ctx, id);
  if (approval.state !== "pending") throw refuse("conflict", `Approval ${id} is already ${approval.state}.`);
  if (approval.digest !== digest) throw refuse("conflict", `That is not the digest of approval ${id}. Read it again.`);
  return end(ctx, approval, decision, { decidedBy: authorOf(ctx.actor), note });
}

function end(ctx: BoardContext, approval: ApprovalRow, state: ApprovalState, more?: Partial<ApprovalRow>): ApprovalRow {
  const { id, kind, key, ticketId, title } = approval;
  appendEvent(ctx, "approval.ended", ticketId, { approvalId: id, title, state, subject: { kind, key } });
  const ending = { state, endedAt: ctx.now, ...more };
  return ctx.db.update(approvals).set(ending).where(eq(approvals.id, id)).returning().get();
}

/** "Rejected by owner: not this week". */
export function describeAnswer({ state, decidedBy, note }: ApprovalRow): string {
  if (!decidedBy) return "Nobody answered the approval in time";
  return `${state === "approved" ? "Approved" : "Rejected"} by ${decidedBy.name}${note ? `: ${note}` : ""}`;
}

export const expireApprovals: Chore<BoardContext> = {
  dueAt: earliestOf(approvals.expiresAt, isPending),

  run(ctx) {
    const overdue = ctx.db
      .select()
      .from(approvals)
      .where(and(isPending, lte(approvals.expiresAt, ctx.now)));
    for (const approval of overdue.limit(50).all()) end(ctx, approval, "expired");
  },
};
