/** Says what would happen, by the same judgements that decide what does. */
import type { Automation, Forecast } from "../../../protocol/automations.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { wholePage } from "../../../protocol/paging.ts";
import { sameName } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { requireTicket } from "../tickets/read.ts";
import { checkSet } from "./check.ts";
import { judge, type Subject, subjectOf } from "./conditions.ts";
import { covers } from "./levels.ts";
import { readMark, unhandledNews } from "./marks.ts";
import { isAboutTickets } from "./occasion.ts";
import { lacksAgent } from "./relevance.ts";
import { readSet } from "./set.ts";

export function dryRunAutomations(ctx: BoardContext, input: Input<"dryRunAutomations">): Reply<"dryRunAutomations"> {
  const subject = subjectOf(ctx, requireTicket(ctx, input.id).id);
  const { automations } = input.automations ? checkSet(ctx, input.automations) : readSet(ctx);
  return wholePage(automations.map((automation) => forecast(ctx, automation, subject)));
}

function forecast(ctx: BoardContext, automation: Automation, subject: Subject): Forecast {
  const trigger = judgeTrigger(ctx, automation, subject);
  const seen = isAboutTickets(automation.trigger) ? subject : { ...subject, ticket: undefined };
  const conditions = automation.conditions.map((condition) => {
    const { holds, why } = judge(ctx, condition, seen);
    return { holds, why };
  });
  const checks = [
    ["enabled", automation.enabled],
    ["trigger", trigger.holds],
    ...conditions.map(({ holds }, index) => [`conditions[${index}]`, holds] as const),
  ] as const;
  const stoppedBy = checks.find(([, holds]) => !holds)?.[0] ?? null;
  return { automationId: automation.id, fires: stoppedBy === null, trigger, conditions, stoppedBy };
}

function judgeTrigger(ctx: BoardContext, automation: Automation, { ticket }: Subject): Forecast["trigger"] {
  const { trigger, actions } = automation;
  const no = (why: string) => ({ holds: false, why });
  const yes = (why: string) =>
    trigger.type !== "mention" &&
    lacksAgent(ctx, automation, ticket) &&
    actions[0]?.type === "runAgent" &&
    actions[0].agent.startsWith("{")
      ? no(`It would run the assignee, and ${ticket?.assignee ? `${ticket.assignee} is a person` : "there is none"}`)
      : { holds: true, why };
  if (!ticket) return no("There is no ticket");

  const where = `It is in ${ticket.status}, assigned to ${ticket.assignee ?? "nobody"}`;
  switch (trigger.type) {
    case "ticketInColumn":
    case "subTicketStatus": {
      if (!covers(trigger, ticket)) return no(where);
      const mark = readMark(ctx, ticket.id);
      if (trigger.type === "subTicketStatus")
        return mark?.children ? yes("When a sub-ticket moves") : no("It has no sub-tickets");
      return yes(
        unhandledNews(automation, mark) ? where : `${where}. That has been acted on, so it takes something new`,
      );
    }
    case "statusChange":
      if (trigger.to !== undefined && sameName(trigger.to, ticket.status))
        return yes(`On its arrival in ${ticket.status}`);
      return trigger.to === undefined && sameName(trigger.from ?? ticket.status, ticket.status)
        ? yes("When it moves")
        : no(where);
    case "ticketCommentAdded":
      return yes("When a comment comes");
    case "mention":
      return yes("When a comment mentions a member");
    case "jobEnded":
      return yes("When a job on it ends");
    default:
      return no("Its trigger is not about a ticket");
  }
}
