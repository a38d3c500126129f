import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuseField } from "../../../protocol/refusal.ts";
import { sameName } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { findTicket, requireTicket } from "./read.ts";
import type { TicketRow } from "./schema.ts";
import { editTicket } from "./write.ts";

const numbers = (ids: number[]) => ids.map((id) => `#${id}`).join(", ");

/** A refusal rolls the transaction back, so either every ticket is edited or none is. */
export function updateTickets(ctx: BoardContext, input: Input<"updateTickets">): Reply<"updateTickets"> {
  const { status, beforeId, assignee, priority } = input;
  const ids = [...new Set(input.ids)];
  const missing = ids.filter((id) => !findTicket(ctx, id));
  if (missing.length > 0) throw refuseField("ids", `Nothing was changed, since this board has no ${numbers(missing)}`);
  if (beforeId !== undefined && status === undefined) throw refuseField("beforeId", "Give its column as `status` too");
  if (beforeId && ids.includes(beforeId)) throw refuseField("beforeId", "Name a ticket that is not being moved");

  const overfull: number[] = [];
  for (const id of ids) {
    // Read only now, since placing one ticket can renumber the others.
    const ticket = requireTicket(ctx, id);
    const { labels } = editTicket(ctx, ticket, {
      status,
      beforeId,
      assignee,
      priority,
      labels: relabel(ticket, input),
    });
    if (labels.length > limits.labelsPerTicket) overfull.push(id);
  }
  if (overfull.length > 0) {
    const why = `${numbers(overfull)} would have more than ${limits.labelsPerTicket} labels`;
    throw refuseField("addLabels", `Nothing was changed, since ${why}. Remove some first`);
  }
  return {
    changed: ctx.events.flatMap(({ type, ticketId, seq }) =>
      type === "ticket.changed" && ticketId !== null ? [{ ticketId, seq }] : [],
    ),
  };
}

function relabel({ labels }: TicketRow, { addLabels, removeLabels }: Input<"updateTickets">): string[] | undefined {
  if (addLabels.length + removeLabels.length === 0) return undefined;
  return [...labels.filter((label) => !removeLabels.some((name) => sameName(name, label))), ...addLabels];
}
