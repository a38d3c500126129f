import { eq } from "drizzle-orm";
import type { ColumnRole } from "../../../protocol/boards.ts";
import { authorOf } from "../../../protocol/calls.ts";
import type { EventData } from "../../../protocol/events.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import type { Ticket, TicketFields } from "../../../protocol/tickets.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { columnNamed, columnWithId, columnWithRole } from "./columns.ts";
import { ensureLabels } from "./labels.ts";
import { allMembers, findMember, isAgent, noSuchMember, profileOf } from "./members.ts";
import { bottomOf, positionAbove, positionNear } from "./order.ts";
import { dependenciesOf, requireTicket, roleOf, showTicket } from "./read.ts";
import { checkParent, setDependencies } from "./relations.ts";
import { type TicketRow, tickets } from "./schema.ts";

type Edit = Partial<TicketFields> & { beforeId?: number | null; position?: number; closing?: boolean };

export function createTicket(ctx: BoardContext, input: Omit<Input<"createTicket">, "slug">): Ticket {
  if (ctx.actor.role === "ingest" && isAgent(ctx, input.assignee ?? null)) {
    throw refuse("forbidden", "An ingest token files tickets but starts no agent. Leave the assignee out.");
  }
  const status = input.status ?? columnWithRole(ctx, input.scheduledAt ? "scheduled" : "backlog").name;
  const column = enterColumn(ctx, status);
  const ticket = ctx.db
    .insert(tickets)
    .values({
      description: "",
      priority: "normal",
      labels: [],
      ...storedFields(ctx, 0, input),
      title: input.title,
      columnId: column.id,
      position: bottomOf(ctx, column.id),
      createdBy: authorOf(ctx.actor),
      createdAt: ctx.now,
      updatedAt: ctx.now,
      revision: 1,
    })
    .returning()
    .get();
  if (input.dependsOn?.length) setDependencies(ctx, ticket.id, sorted(input.dependsOn));
  appendEvent(ctx, "ticket.created", ticket.id, { status: column.name, assignee: ticket.assignee });
  return showTicket(ctx, ticket);
}

export function updateTicket(ctx: BoardContext, input: Edit & { id: number; ifRevision?: number }): Ticket {
  const ticket = requireTicket(ctx, input.id);
  if (input.ifRevision !== undefined && input.ifRevision !== ticket.revision) {
    throw refuse("stale-revision", `Ticket #${ticket.id} is now at revision ${ticket.revision}. Read it again first.`);
  }
  const edit = ctx.actor.role === "agent" ? asAgentMay(ctx, ticket, input) : input;
  return showTicket(ctx, editTicket(ctx, ticket, { status: statusForDate(ctx, ticket, edit), ...edit }));
}

/** An agent's move to Done is only a request: the ticket follows when its run has ended and its change is merged. */
function asAgentMay(ctx: BoardContext, ticket: TicketRow, edit: Edit): Edit {
  if (roleOf(ctx, ticket) === "done") {
    throw refuse("forbidden", `Ticket #${ticket.id} is done, and only a person can reopen it. File a new one instead.`);
  }
  const { access, canClose } = profileOf(ctx, ctx.actor.job?.agent ?? null);
  const { acceptanceCriteria = ticket.acceptanceCriteria } = edit;
  if (access === "write" && ticket.acceptanceCriteria !== "" && acceptanceCriteria !== ticket.acceptanceCriteria) {
    throw refuse(
      "forbidden",
      "An agent that writes code may not change what that is judged by. Say so in your report.",
    );
  }
  const isOwn = ctx.actor.job?.ticketId === ticket.id;
  const role = edit.status === undefined ? undefined : columnNamed(ctx, edit.status).role;
  if (role === "review" && !isOwn && ticket.unmergedCommit !== null) {
    throw refuse(
      "forbidden",
      `That would send the change of #${ticket.id} on towards its merge. Comment on it instead.`,
    );
  }
  return role === "done" && isOwn && canClose ? { ...edit, status: undefined, closing: true } : edit;
}

/** A date wakes only a ticket in Scheduled, so giving one puts the ticket there, unless it is under way or over. */
function statusForDate(ctx: BoardContext, ticket: TicketRow, { scheduledAt }: Edit): string | undefined {
  if (!scheduledAt || Date.parse(scheduledAt) === ticket.scheduledAt) return undefined;
  const role = roleOf(ctx, ticket);
  return role === "in-progress" || role === "done" ? undefined : columnWithRole(ctx, "scheduled").name;
}

export const moveTicket = (ctx: BoardContext, input: Input<"moveTicket">) =>
  updateTicket(ctx, { ...input, beforeId: input.beforeId ?? null });

export const moveToRole = (ctx: BoardContext, ticket: TicketRow, role: ColumnRole) =>
  editTicket(ctx, ticket, { status: columnWithRole(ctx, role).name });

/** The one path by which a ticket changes. An edit that changes nothing writes nothing. */
export function editTicket(ctx: BoardContext, before: TicketRow, edit: Edit): TicketRow {
  const placed = { ...storedFields(ctx, before.id, edit), ...placement(ctx, before, edit) };
  const changes = { ...placed, closing: edit.closing ?? staysClosing(ctx, before, { ...before, ...placed }) };
  const fields = (Object.keys(changes) as (keyof typeof changes)[]).flatMap((field): string[] => {
    if (changes[field] === undefined || isSame(changes[field], before[field])) return [];
    return [field === "columnId" ? "status" : field];
  });
  if (edit.dependsOn && !isSame(sorted(edit.dependsOn), dependenciesOf(ctx, before.id))) {
    setDependencies(ctx, before.id, sorted(edit.dependsOn));
    fields.push("dependsOn");
  }
  if (fields.length === 0) return before;

  const after = ctx.db
    .update(tickets)
    .set({ ...changes, updatedAt: ctx.now, revision: before.revision + 1 })
    .where(eq(tickets.id, before.id))
    .returning()
    .get();
  appendEvent(ctx, "ticket.changed", before.id, describeChange(ctx, before, after, fields));
  return after;
}

/** A later decision about the ticket outranks the request to close it. Its own job's hand-over to Review is none. */
function staysClosing(ctx: BoardContext, before: TicketRow, after: TicketRow): boolean {
  if (!before.closing || after.assignee !== before.assignee) return false;
  return (
    after.columnId === before.columnId || (ctx.actor.job?.ticketId === before.id && roleOf(ctx, after) === "review")
  );
}

function describeChange(ctx: BoardContext, before: TicketRow, after: TicketRow, fields: string[]) {
  const change: EventData["ticket.changed"] = { fields };
  if (fields.includes("status")) {
    change.status = { from: columnWithId(ctx, before.columnId).name, to: columnWithId(ctx, after.columnId).name };
    change.columnId = { from: before.columnId, to: after.columnId };
  }
  if (fields.includes("assignee")) change.assignee = { from: before.assignee, to: after.assignee };
  if (fields.includes("priority")) change.priority = { from: before.priority, to: after.priority };
  if (fields.includes("labels")) change.labels = { from: before.labels, to: after.labels };
  if (change.status || fields.includes("position")) change.position = { from: before.position, to: after.position };
  if (fields.includes("parentId")) change.parentId = { from: before.parentId, to: after.parentId };
  return change;
}

function storedFields(ctx: BoardContext, id: number, edit: Edit) {
  const { title, description, acceptanceCriteria, priority, assignee, labels, parentId, scheduledAt } = edit;
  if (assignee && !findMember(ctx, assignee)) throw refuseField("assignee", noSuchMember(allMembers(ctx), assignee));
  if (parentId) checkParent(ctx, id, parentId);
  const stored = {
    title,
    description,
    acceptanceCriteria,
    priority,
    assignee,
    labels: labels && ensureLabels(ctx, labels),
    parentId,
    scheduledAt: typeof scheduledAt === "string" ? Date.parse(scheduledAt) : scheduledAt,
  };
  return Object.fromEntries(Object.entries(stored).filter(([, value]) => value !== undefined)) as Partial<TicketRow>;
}

/** `beforeId` undefined keeps a ticket's place in its own column; null sends it to the bottom. */
function placement(ctx: BoardContext, ticket: TicketRow, { status, beforeId, position: former }: Edit) {
  if (status === undefined) return {};
  const staying = columnNamed(ctx, status).id === ticket.columnId;
  if (staying && beforeId === undefined && former === undefined) return {};
  const columnId = staying ? ticket.columnId : enterColumn(ctx, status).id;
  if (former !== undefined) return { columnId, position: positionNear(ctx, columnId, ticket.id, former) };
  const position = beforeId ? positionAbove(ctx, columnId, ticket.id, beforeId) : bottomOf(ctx, columnId, ticket.id);
  return { columnId, position };
}

function enterColumn(ctx: BoardContext, status: string) {
  const column = columnNamed(ctx, status);
  if (column.role === "done" && (ctx.actor.role === "agent" || ctx.actor.role === "ingest")) {
    throw refuse("forbidden", `You may not put this ticket in ${column.name}. Finish with your report instead.`);
  }
  return column;
}

const sorted = (ids: number[]) => [...new Set(ids)].sort((one, other) => one - other);
const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);
