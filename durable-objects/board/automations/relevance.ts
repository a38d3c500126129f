/** Why an automation whose trigger has come still has nothing to do. */
import type { Automation } from "../../../protocol/automations.ts";
import type { BoardContext } from "../context.ts";
import { isAgent } from "../tickets/members.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { memberFor } from "./actions/scene.ts";
import type { Occasion } from "./occasion.ts";

type Ticket = Pick<TicketRow, "id" | "assignee"> | undefined;

const agentNamed = (written: string, ticket: Ticket, mentioned?: string) =>
  memberFor(written, ticket, { mentioned, previousAssignee: ticket?.assignee });

/** It would begin by running someone who is no agent, as with every ticket in Todo that is a person's. */
export function lacksAgent(ctx: BoardContext, { actions: [first] }: Automation, ticket: Ticket, mentioned?: string) {
  return first?.type === "runAgent" && !isAgent(ctx, agentNamed(first.agent, ticket, mentioned));
}

/** What an agent does to its own ticket does not start that agent on it again. What an automation makes of it may. */
export function isOwnAct({ actions }: Automation, ticket: Ticket, { job, automationId, mentioned }: Occasion): boolean {
  if (!job || job.ticketId !== ticket?.id || automationId !== undefined) return false;
  return actions.some(
    (action) => action.type === "runAgent" && agentNamed(action.agent, ticket, mentioned) === job.agent,
  );
}
