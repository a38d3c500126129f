import type { Action, ActionOf } from "../../../../protocol/actions.ts";
import { Refusal } from "../../../../protocol/refusal.ts";
import type { LedgerContext } from "../../ledger/context.ts";
import { addRelatedWork } from "./documents.ts";
import { NO_POWERSHELL, runAgent, runCommand, runImprover } from "./jobs.ts";
import { commitAgentMemory, consolidateAgentMemory } from "./memory.ts";
import { askApproval, raiseAlert } from "./people.ts";
import { httpRequest } from "./request.ts";
import { failed, type Result, type Scene } from "./scene.ts";
import { addComment, assignTicket, createTicket, moveTicketStatus, setLabels } from "./tickets.ts";

type Performer<Type extends Action["type"]> = (ctx: LedgerContext, action: ActionOf<Type>, scene: Scene) => Result;

const performers: { [Type in Action["type"]]: Performer<Type> } = {
  ...{ moveTicketStatus, assignTicket, setLabels, addComment, addRelatedWork, createTicket },
  ...{ runAgent, runImprover, runCommand, askApproval, raiseAlert, httpRequest },
  ...{ consolidateAgentMemory, commitAgentMemory },
  executePowerShell: () => failed(NO_POWERSHELL),
};

/** What the board refuses fails the step, and not the edit that set the automation off. */
export function perform(ctx: LedgerContext, action: Action, scene: Scene): Result {
  try {
    return (performers[action.type] as Performer<Action["type"]>)(ctx, action, scene);
  } catch (error) {
    if (error instanceof Refusal) return failed(error.message);
    throw error;
  }
}
