/** The actions that change a ticket, or make one. */
import { and, ne, sql } from "drizzle-orm";
import type { ActionOf } from "../../../../protocol/actions.ts";
import { limits } from "../../../../protocol/limits.ts";
import type { Input, Reply } from "../../../../protocol/operations.ts";
import { refuse } from "../../../../protocol/refusal.ts";
import { randomId } from "../../../runtime/context.ts";
import { close } from "../../changes/closing.ts";
import type { BoardContext } from "../../context.ts";
import { columnNamed, columnWithRole } from "../../tickets/columns.ts";
import * as comments from "../../tickets/comments.ts";
import { type TicketRow, tickets } from "../../tickets/schema.ts";
import * as write from "../../tickets/write.ts";
import { lists } from "../conditions.ts";
import { fillText, fillTitle, valuesIn } from "./placeholders.ts";
import { ERRAND, failed, memberFor, type Result, type Scene, succeeded, waiting } from "./scene.ts";

export function ticketIn({ ticket }: Scene): TicketRow {
  if (!ticket) throw refuse("conflict", "This step needs a ticket, and what set it off had none.");
  return ticket;
}

export function moveTicketStatus(ctx: BoardContext, { to }: ActionOf<"moveTicketStatus">, scene: Scene): Result {
  const { name, role } = columnNamed(ctx, to);
  if (role !== "done") write.editTicket(ctx, ticketIn(scene), { status: name });
  const awaited = role === "done" && close(ctx, ticketIn(scene));
  return succeeded(awaited ? `It moves to ${name} once ${awaited}` : `Moved to ${name}`);
}

export function assignTicket(ctx: BoardContext, { slug }: ActionOf<"assignTicket">, scene: Scene): Result {
  const assignee = memberFor(slug, scene.ticket, scene.facts);
  write.editTicket(ctx, ticketIn(scene), { assignee });
  return succeeded(`Assigned to ${assignee ?? "nobody"}`);
}

export function setLabels(ctx: BoardContext, { add, remove }: ActionOf<"setLabels">, scene: Scene): Result {
  const ticket = ticketIn(scene);
  const wanted = [...ticket.labels, ...add.filter((label) => !lists(ticket.labels, label))];
  const kept = wanted.filter((label) => !lists(remove, label));
  if (kept.length > limits.labelsPerTicket) return failed(`A ticket has at most ${limits.labelsPerTicket} labels`);
  const { labels } = write.editTicket(ctx, ticket, { labels: kept });
  return succeeded(labels.length === 0 ? "It has no label now" : `Labelled ${labels.join(", ")}`);
}

export function addComment(ctx: BoardContext, { content, author }: ActionOf<"addComment">, scene: Scene): Result {
  const signed = { ...ctx, actor: { ...ctx.actor, name: author ?? ctx.actor.name } };
  comments.addComment(signed, ticketIn(scene).id, fillText(content, valuesIn(ctx, scene), limits.commentChars));
  return succeeded("Commented");
}

export function createTicket(ctx: BoardContext, action: ActionOf<"createTicket">, scene: Scene): Result {
  const values = valuesIn(ctx, scene);
  const order = {
    ...action,
    title: fillTitle(action.title, values, scene),
    description: fillText(action.description, values, limits.descriptionChars),
    assignedTo: memberFor(action.assignedTo, scene.ticket, scene.facts) ?? undefined,
  };
  const slug = action.board ?? values.slug;
  if (slug === values.slug) return succeeded(describeFiling(fileTicket(ctx, { order }).ticketId));

  const filing = { slug, order, sender: `${values.slug}/${ctx.actor.name}`, key: randomId(ctx) };
  return { ...waiting(ERRAND, `Filing a ticket on the board ${slug}`), order: { type: "ticket", ...filing } };
}

export const describeFiling = (ticketId: number | null) =>
  ticketId === null ? "A ticket with that title is still unfinished" : `Created ticket #${ticketId}`;

export function fileTicket(ctx: BoardContext, { order }: Pick<Input<"fileTicket">, "order">): Reply<"fileTicket"> {
  const {
    title,
    description,
    status = columnWithRole(ctx, "todo").name,
    assignedTo,
    priority,
    labels,
    parentId,
  } = order;
  if (order.skipIfExists && isUnfinished(ctx, title)) return { ticketId: null };
  const { id } = write.createTicket(ctx, {
    title,
    description,
    status,
    assignee: assignedTo,
    priority,
    labels,
    parentId,
  });
  return { ticketId: id };
}

function isUnfinished(ctx: BoardContext, title: string): boolean {
  const isOpen = ne(tickets.columnId, columnWithRole(ctx, "done").id);
  const found = ctx.db.select({ id: tickets.id }).from(tickets);
  return (
    found
      .where(and(sql`${tickets.title} = ${title} collate nocase`, isOpen))
      .limit(1)
      .get() !== undefined
  );
}
