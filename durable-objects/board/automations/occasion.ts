import type { Actor } from "../../../protocol/actors.ts";
import type { Automation } from "../../../protocol/automations.ts";
import type { Cause } from "../../../protocol/jobs.ts";
import type { Trigger } from "../../../protocol/triggers.ts";
import type { BoardContext, FreshEvent, Lineage } from "../context.ts";
import { appendEvent } from "../events/events.ts";

/** What set a trigger off. */
export interface Occasion extends Pick<Actor, "job" | "automationId"> {
  kind: Cause["kind"];
  seq: number;
  by: string;
  lineage: Lineage;
  commentId?: number;
  /** The words of the comment, alert, commit, report or payload. */
  text?: string;
  mentioned?: string;
}

/** An automation whose trigger has come. */
export interface Call {
  automation: Automation;
  ticketId: number | null;
  occasion: Occasion;
}

export function occasionOf({ seq, actor, lineage }: FreshEvent, kind: Cause["kind"]): Occasion {
  return { kind, seq, by: actor.name, lineage, job: actor.job, automationId: actor.automationId };
}

/** For a trigger that no event of the board stands for. */
export function callFor(ctx: BoardContext, automation: Automation, kind: Cause["kind"], text?: string): Call {
  const seq = appendEvent(ctx, "automation.triggered", null, { automationId: automation.id, cause: kind });
  return { automation, ticketId: null, occasion: { kind, seq, by: ctx.actor.name, lineage: ctx.lineage, text } };
}

const aboutTickets = ["ticketInColumn", "statusChange", "subTicketStatus", "ticketCommentAdded", "mention", "jobEnded"];
export const isAboutTickets = ({ type }: Trigger) => aboutTickets.includes(type);
