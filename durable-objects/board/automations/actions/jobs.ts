/** The actions that put a job in the ledger, and wait for it to end. */

import type { ActionOf } from "../../../../protocol/actions.ts";
import { IMPROVER } from "../../../../protocol/agent-names.ts";
import { limits } from "../../../../protocol/limits.ts";
import { plural } from "../../../../protocol/words.ts";
import type { AgentInput } from "../../agents/brief.ts";
import type { CommandInput } from "../../commands/kind.ts";
import { nextTurn, orderFor } from "../../improver/turns.ts";
import type { LedgerContext } from "../../ledger/context.ts";
import { block } from "../../ledger/ending.ts";
import { type Proposal, proposeJob } from "../../ledger/propose.ts";
import { openJobsOn } from "../../ledger/queries.ts";
import type { Exclusion } from "../../ledger/schema.ts";
import { addComment } from "../../tickets/comments.ts";
import { isAgent } from "../../tickets/members.ts";
import { roleOf } from "../../tickets/read.ts";
import type { TicketRow } from "../../tickets/schema.ts";
import { readSet } from "../set.ts";
import { fill, fillText, valuesIn } from "./placeholders.ts";
import { memberFor, type Result, type Scene, skipped, waiting } from "./scene.ts";

export const NO_POWERSHELL =
  "Signalbox runs no script that comes from the board, so this step fails. Move it to a file in the repository, name it in " +
  '.agents/signalbox.json with "commands": { "my-script": "pwsh my-script.ps1" }, and use the action ' +
  '{ "type": "runCommand", "command": "my-script" }. It finds the ticket in $env:SIGNALBOX_TICKET_ID and $env:SIGNALBOX_TICKET_TITLE.';

function awaitJob(
  ctx: LedgerContext,
  { ticket, cause, stepKey }: Scene,
  what: string,
  work: Omit<Proposal, "ticket" | "cause" | "causeKey">,
): Result {
  const { id } = proposeJob(ctx, { ...work, ticket, cause, causeKey: `step:${stepKey}` });
  return { ...waiting(`job:${id}`, `Job ${id} runs ${what}`), jobId: id };
}

export function runAgent(ctx: LedgerContext, action: ActionOf<"runAgent">, scene: Scene): Result {
  const { ticket, facts } = scene;
  const agent = memberFor(action.agent, ticket, facts);
  if (!isAgent(ctx, agent)) return { ...skipped(`${action.agent} is not an agent`), endsChain: true };

  if (ticket && !isDescribedEnough(ctx, ticket)) {
    const { minDescriptionLength } = readSet(ctx);
    const why = `${agent} was not started: the automations ask for a description of ${minDescriptionLength} characters.`;
    return turnAway(ctx, ticket, why);
  }

  const { context, env } = action;
  const exclusion = exclusionOf(ctx, action, agent, scene);
  const input: AgentInput = { profile: overridesIn(action), env };
  return awaitJob(ctx, scene, agent, { kind: "agent", agent, context, exclusion, input });
}

export const isDescribedEnough = (ctx: LedgerContext, { description }: TicketRow) =>
  description.length >= (readSet(ctx).minDescriptionLength ?? 0);

export function exclusionOf(ctx: LedgerContext, action: ActionOf<"runAgent">, agent: string, scene: Scene): Exclusion {
  const { concurrencyGroup = agent, mutuallyExclusiveWith } = action;
  const names = { ...valuesIn(ctx, scene), assignee: agent, ticketId: String(scene.ticket?.id ?? "none") };
  const group = (template: string) => fill(template, names).toLowerCase();
  return { group: group(concurrencyGroup), excludes: mutuallyExclusiveWith.map(group) };
}

/** Left in progress, the ticket would look busy, and keep its assignee's other tickets waiting. */
function turnAway(ctx: LedgerContext, ticket: TicketRow, why: string): Result {
  const isStranded = roleOf(ctx, ticket) === "in-progress" && openJobsOn(ctx, ticket.id).length === 0;
  if (isStranded) block(ctx, ticket);
  addComment(ctx, ticket.id, isStranded ? `${why} Write one, and move the ticket back.` : why, true);
  return { ...skipped(why), endsChain: true };
}

function overridesIn({ model, maxTurns, lockTimeoutMinutes }: ActionOf<"runAgent">): AgentInput["profile"] {
  return {
    ...(model && { model }),
    ...(maxTurns && { maxTurns }),
    ...(lockTimeoutMinutes && { silenceLimitSeconds: lockTimeoutMinutes * 60 }),
  };
}

export function runImprover(ctx: LedgerContext, action: ActionOf<"runImprover">, scene: Scene): Result {
  const turn = nextTurn(ctx, action);
  if (turn.whyNot) return skipped(turn.whyNot);
  const { evidence, ...order } = orderFor(ctx, turn);
  const cause = { ...scene.cause, commentId: undefined, detail: evidence };
  const what = `the ${IMPROVER} on ${plural(turn.findings.length, "finding")}`;
  return awaitJob(ctx, { ...scene, ticket: undefined, cause }, what, { kind: "agent", agent: IMPROVER, ...order });
}

export function runCommand(
  ctx: LedgerContext,
  { command, env, timeoutSeconds }: ActionOf<"runCommand">,
  scene: Scene,
): Result {
  const values = valuesIn(ctx, scene);
  const own = Object.entries(env).map(([name, template]) => [name, fillText(template, values, limits.summaryChars)]);
  const input: CommandInput = {
    command,
    timeLimitSeconds: timeoutSeconds,
    env: {
      SIGNALBOX_BOARD: values.slug,
      SIGNALBOX_TICKET_ID: values.ticketId,
      SIGNALBOX_TICKET_TITLE: values.ticketTitle,
      SIGNALBOX_TICKET_STATUS: values.ticketStatus,
      SIGNALBOX_TICKET_ASSIGNEE: values.assignee,
      SIGNALBOX_EVENT_TEXT: values.eventText,
      ...Object.fromEntries(own),
    },
  };
  return awaitJob(ctx, scene, `the command "${command}"`, { kind: "command", agent: null, input });
}
