/**
 * A stage is stored nowhere. It is any automation on a column that runs a named agent and then asks approval of a
 * document, so a person who edits, renames or adds one has changed the workflow.
 */
import type { Automation } from "../../../protocol/automations.ts";
import { sameName } from "../../../protocol/words.ts";
import type { Stage } from "../../../protocol/workflow.ts";
import { readSet } from "../automations/set.ts";
import type { BoardContext } from "../context.ts";
import { columnWithId } from "../tickets/columns.ts";
import type { TicketRow } from "../tickets/schema.ts";

function stagesIn({ id: automationId, enabled, trigger, actions }: Automation): Stage[] {
  if (trigger.type !== "ticketInColumn") return [];
  let writer: string | undefined;
  for (const action of actions) {
    if (action.type === "runAgent") writer = action.agent.startsWith("{") ? undefined : action.agent;
    if (action.type === "askApproval" && action.document && writer) {
      const stage = { automationId, enabled, writer, document: action.document };
      return trigger.columns.map((column) => ({ ...stage, column }));
    }
  }
  return [];
}

/** Those that are off included, since what they have begun goes on. */
export const allStages = (ctx: BoardContext) => readSet(ctx).automations.flatMap(stagesIn);

export const isAt = (ctx: BoardContext, ticket: TicketRow, { column }: Stage) =>
  sameName(column, columnWithId(ctx, ticket.columnId).name);

export const stageIn = (ctx: BoardContext, status: string) =>
  allStages(ctx).find(({ enabled, column }) => enabled && sameName(column, status));

export const stageOf = (ctx: BoardContext, ticket: TicketRow) =>
  allStages(ctx).find((stage) => stage.enabled && isAt(ctx, ticket, stage));

/** The stages that a ticket goes through, in order, once that document is approved. */
export function stagesAfter(ctx: BoardContext, document: string): Stage[] {
  const course: Stage[] = [];
  let stage = allStages(ctx).find((each) => each.enabled && each.document === document);
  while (stage && !course.some(({ automationId }) => automationId === stage?.automationId)) {
    course.push(stage);
    stage = nextStage(ctx, stage);
  }
  return course.slice(1);
}

function nextStage(ctx: BoardContext, { automationId }: Stage): Stage | undefined {
  const { actions = [] } = readSet(ctx).automations.find(({ id }) => id === automationId) ?? {};
  const move = actions.findLast((action) => action.type === "moveTicketStatus");
  return move && stageIn(ctx, move.to);
}

/** Whom a comment that mentions nobody is for. */
export const inChargeOf = (ctx: BoardContext, ticket: TicketRow) => stageOf(ctx, ticket)?.writer ?? ticket.assignee;

export const stagesOfAutomation = (ctx: BoardContext, id: string | null | undefined) =>
  allStages(ctx).filter(({ automationId }) => automationId === id);
