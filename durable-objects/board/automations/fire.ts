import { signalbox } from "../../../protocol/actors.ts";
import { ASSIGNEE } from "../../../protocol/automations.ts";
import type { FreshEvent } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { proposeJob } from "../ledger/propose.ts";
import { columnWithId } from "../tickets/columns.ts";
import { isAgent } from "../tickets/members.ts";
import { findTicket } from "../tickets/read.ts";
import { holds, match } from "./rules.ts";
import { getAutomations } from "./save.ts";

export function fireAutomations(board: LedgerContext, event: FreshEvent): void {
  const ticket = findTicket(board, event.ticketId);
  if (!ticket) return;
  const subject = { ...ticket, status: columnWithId(board, ticket.columnId).name };

  for (const { id, enabled, trigger, conditions, actions } of getAutomations(board).automations) {
    const matched = enabled && match(trigger, event, subject);
    if (!matched || !conditions.every((condition) => holds(condition, subject))) continue;

    const ctx: LedgerContext = { ...board, actor: { ...signalbox, kind: "automation", name: id } };
    const cause = { ...matched, by: event.actor.name, automationId: id, eventSeq: event.seq };
    for (const action of actions) {
      const agent = action.agent === ASSIGNEE ? ticket.assignee : action.agent;
      const isOwnAct = event.actor.job?.ticketId === ticket.id && event.actor.job.agent === agent;
      if (isOwnAct || !isAgent(ctx, agent)) continue;
      proposeJob(ctx, { kind: "agent", ticket, agent, context: action.context ?? null, cause });
    }
  }
}
