/** A run that only answered questions leaves its answers, and nothing else that it did to the ticket. */
import { and, eq, gt } from "drizzle-orm";
import type { BoardEvent } from "../../../protocol/events.ts";
import { limits } from "../../../protocol/limits.ts";
import type { AgentResponse } from "../../../protocol/steering.ts";
import type { BoardContext } from "../context.ts";
import { deleteDocument, documentsOn, getDocument, putDocument } from "../documents/documents.ts";
import { showEvent } from "../events/events.ts";
import { events } from "../events/schema.ts";
import { runsOf } from "../ledger/queries.ts";
import { type JobRow, type RunRow, runs, type TicketBefore } from "../ledger/schema.ts";
import { readSettings } from "../settings/settings.ts";
import { allColumns } from "../tickets/columns.ts";
import { findMember } from "../tickets/members.ts";
import { findTicket, showTicket } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { editTicket } from "../tickets/write.ts";

export const answersIn = (responses: AgentResponse[] = []) =>
  responses.flatMap(({ takenAs, asked, response }) => (takenAs === "question" ? [`> ${asked}\n\n${response}`] : []));

export function rememberTicket(ctx: BoardContext, ticket: TicketRow): TicketBefore {
  const { title, description, acceptanceCriteria, status, priority, assignee, labels, ...more } = showTicket(
    ctx,
    ticket,
  );
  const { parentId, scheduledAt, dependsOn, closing } = more;
  return {
    ...{ title, description, acceptanceCriteria, status, priority, assignee, labels },
    ...{ parentId, scheduledAt, dependsOn, closing, position: ticket.position },
  };
}

/** What someone else has touched since the job's first attempt began is theirs, and stays. */
export function takeBack(ctx: BoardContext, job: JobRow, run: RunRow, ticket: TicketRow): void {
  const attempts = ctx.db
    .update(runs)
    .set({ change: null, checkpoint: null, onlyAnswered: true })
    .where(runsOf(job))
    .returning()
    .all();
  const [{ startSeq, ticketBefore } = run] = attempts.sort((one, other) => one.seq - other.seq);

  const since = ctx.db
    .select()
    .from(events)
    .where(and(eq(events.ticketId, ticket.id), gt(events.seq, startSeq)))
    .all()
    .map(showEvent);
  const isOwn = ({ actor, causeSeq }: BoardEvent) =>
    actor.kind === "agent" && attempts.some((each) => each.startSeq === causeSeq);
  const [own, others] = [since.filter(isOwn), since.filter((event) => !isOwn(event))];
  if (ticketBefore) restoreFields(ctx, ticket, ticketBefore, fieldsIn(own).difference(fieldsIn(others)));

  const writes = (list: BoardEvent[]) => list.flatMap((event) => (event.type === "document.written" ? event.data : []));
  for (const [name, [first]] of Map.groupBy(writes(own), ({ name }) => name)) {
    if (first && !writes(others).some((write) => write.name === name))
      restoreDocument(ctx, ticket.id, name, first.revision - 1);
  }
}

const fieldsIn = (list: BoardEvent[]) =>
  new Set(list.flatMap((event) => (event.type === "ticket.changed" ? event.data.fields : [])));

function restoreFields(ctx: BoardContext, ticket: TicketRow, before: TicketBefore, fields: Set<string>): void {
  const { status, assignee, parentId, dependsOn } = before;
  const isGone: Record<string, boolean> = {
    status: !allColumns(ctx).some(({ name }) => name === status),
    assignee: assignee !== null && !findMember(ctx, assignee),
    parentId: parentId !== null && !findTicket(ctx, parentId),
    dependsOn: dependsOn.some((id) => !findTicket(ctx, id)),
  };
  if (fields.has("status") || fields.has("position")) fields.add("status").add("position");
  const former = Object.entries(before).filter(([field]) => fields.has(field) && !isGone[field]);
  editTicket(ctx, ticket, Object.fromEntries(former));
}

function restoreDocument(ctx: BoardContext, id: number, name: string, revision: number): void {
  const latest = documentsOn(ctx, id).find((document) => document.name === name);
  if (!latest) return;
  const address = { slug: readSettings(ctx).slug, id, name };
  if (revision === 0) deleteDocument(ctx, address);
  else if (latest.revision < limits.revisionsPerDocument) {
    putDocument(ctx, { ...address, body: getDocument(ctx, { ...address, revision }).body });
  }
}
