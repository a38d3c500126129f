/**
 * The approval of a document covers one revision, whose text it holds. A later revision is asked about afresh, and if an
 * earlier one had been approved, other work on the ticket waits for the answer. So no run builds on text without a yes.
 */

import { and, desc, eq } from "drizzle-orm";
import type { Wait } from "../../../protocol/jobs.ts";
import type { DocumentText } from "../../../protocol/workflow.ts";
import { given, prepared } from "../../runtime/prepared.ts";
import { ask, isPending, latestAbout, withdraw } from "../approvals/approvals.ts";
import { type ApprovalRow, approvals } from "../approvals/schema.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { documentsOn, getDocument } from "../documents/documents.ts";
import type { JobRow } from "../ledger/schema.ts";
import { addComment } from "../tickets/comments.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import { allStages, stageOf, stagesAfter } from "./stages.ts";

interface Address {
  id: number;
  name: string;
}

export const aboutDocument = ({ id, name }: Address) => ({ kind: "document" as const, key: `${id}:${name}` });

export function askAboutDocument(ctx: BoardContext, address: Address, title: string, patienceMs: number): ApprovalRow {
  const { ticketId, name, revision, body } = getDocument(ctx, address);
  const subject = aboutDocument(address);
  return ask(ctx, { subject, ticketId, title, content: body, document: { name, revision }, patienceMs });
}

function newestYesFirst({ db }: BoardContext, key: string) {
  const isOne = and(eq(approvals.kind, "document"), eq(approvals.key, key), eq(approvals.state, "approved"));
  return db.select().from(approvals).where(isOne).orderBy(desc(approvals.id));
}

const lastApproved = (ctx: BoardContext, key: string) => newestYesFirst(ctx, key).limit(1).get();

/** The id of the approval that made the approved text what it is. A second yes to the same words changes nothing. */
export function approvedSince(ctx: BoardContext, key: string): number {
  const all = newestYesFirst(ctx, key).all();
  return all.find(({ content }, index) => content !== all[index + 1]?.content)?.id ?? 0;
}

/** The ticket's documents that have had a yes, each as it was at the last, less any that an amendment has overtaken. */
export function approvedOn(ctx: BoardContext, id: number): DocumentText[] {
  const approved = documentsOn(ctx, id)
    .flatMap(({ name }) => lastApproved(ctx, aboutDocument({ id, name }).key) ?? [])
    .sort((one, other) => one.id - other.id);
  return approved
    .filter((one, index) => !approved.slice(index + 1).some((newer) => overtakes(ctx, newer, one)))
    .flatMap(({ document, content }) => (document ? { ...document, body: content } : []));
}

const overtakes = (ctx: BoardContext, { key, document }: ApprovalRow, older: ApprovalRow) =>
  stagesAfter(ctx, document?.name ?? "").some((stage) => stage.document === older.document?.name) &&
  approvedSince(ctx, key) > older.id;

/** It asks about a change to text that was approved, and so matters wherever the ticket goes. */
function isAmendment(ctx: BoardContext, { key, content }: ApprovalRow): boolean {
  return (lastApproved(ctx, key)?.content ?? content) !== content;
}

const pendingByTicket = prepared((db) =>
  db
    .select()
    .from(approvals)
    .where(and(eq(approvals.ticketId, given("ticketId")), isPending)),
);

function pendingOn(ctx: BoardContext, ticketId: number | null): ApprovalRow[] {
  if (ticketId === null) return [];
  return pendingByTicket(ctx)
    .all({ ticketId })
    .filter(({ document }) => document);
}

export function withdrawUnlessAmendment(ctx: BoardContext, address: Address): void {
  const latest = latestAbout(ctx, aboutDocument(address));
  if (latest && !isAmendment(ctx, latest)) withdraw(ctx, latest);
}

export function askAboutRevision(ctx: BoardContext, { ticketId, data, actor }: FreshEvent<"document.written">): void {
  const ticket = findTicket(ctx, ticketId);
  if (!ticket) return;
  const address = { id: ticket.id, name: data.name };
  const latest = latestAbout(ctx, aboutDocument(address));
  if (!latest) return;
  const mattered = lastApproved(ctx, latest.key) !== undefined && roleOf(ctx, ticket) !== "done";
  if (latest.state !== "pending" && !mattered) return;
  askAboutDocument({ ...ctx, actor }, address, latest.title, latest.expiresAt - latest.createdAt);
}

/** A question goes with its document, and with its ticket. */
export function dropNeedlessQuestions(
  ctx: BoardContext,
  event: FreshEvent<"document.deleted" | "ticket.changed" | "ticket.deleted">,
): void {
  for (const approval of pendingOn(ctx, event.ticketId)) {
    const ticket = findTicket(ctx, event.ticketId);
    const isDeleted = event.type === "document.deleted" && event.data.name === approval.document?.name;
    if (!ticket || isDeleted || (roleOf(ctx, ticket) === "done" && isAmendment(ctx, approval))) withdraw(ctx, approval);
  }
}

export function whyAmended(ctx: BoardContext, { ticketId, agent }: JobRow): Wait | null {
  const writes = (name?: string) => allStages(ctx).some((stage) => stage.document === name && stage.writer === agent);
  const amendments = pendingOn(ctx, ticketId).filter((approval) => isAmendment(ctx, approval));
  const [first] = amendments;
  if (!first || amendments.some(({ document }) => writes(document?.name))) return null;
  const message = `The document "${first.document?.name}" was edited after its approval`;
  return { kind: "approval", message, approvalId: first.id };
}

/** A rejection's note becomes the person's comment, so that it steers, and is remembered, as any other correction. */
export function sendBack(ctx: BoardContext, { data, actor }: FreshEvent<"approval.ended">): void {
  if (data.subject.kind !== "document" || data.state !== "rejected") return;
  const { ticketId, document, note } = latestAbout(ctx, data.subject) ?? {};
  const ticket = findTicket(ctx, ticketId ?? null);
  if (!ticket || !document || !note?.trim()) return;

  const words = `I rejected revision ${document.revision} of the ${document.name}.\n\n${note}`;
  const { author } = getDocument(ctx, { id: ticket.id, ...document });
  if (stageOf(ctx, ticket)?.document === document.name) addComment({ ...ctx, actor }, ticket.id, words);
  else addComment({ ...ctx, actor }, ticket.id, `@${author.name} ${words}`, author.kind !== "agent");
}
