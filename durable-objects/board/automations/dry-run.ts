/** Says what would happen, by the same judgements that decide what does. */
import type { Automation, Forecast } from "../../../protocol/automations.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { shortPage } from "../../../protocol/paging.ts";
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
  return shortPage(automations.map((automation) => forecast(ctx, automation, subject)));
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

const yes = (why: string) => ({ holds: true, why });
const no = (why: string) => ({ holds: false, why });

function judgeTrigger(ctx: BoardContext, automation: Automation, { ticket }: Subject): Forecast["trigger"] {
  const { trigger } = automation;
  if (!ticket || !isAboutTickets(trigger)) return no("Its trigger is not about a ticket");
  const verdict = judgePlace(ctx, automation, ticket);
  if (!verdict.holds || trigger.type === "mention" || !lacksAgent(ctx, automation, ticket)) return verdict;
  return no(`It would run the assignee, and ${ticket.assignee ? `${ticket.assignee} is a person` : "there is none"}`);
}

function judgePlace(ctx: BoardContext, automation: Automation, ticket: NonNullable<Subject["ticket"]>) {
  const { trigger } = automation;
  const { id, status, assignee } = ticket;
  const where = `It is in ${status}, assigned to ${assignee ?? "nobody"}`;
  switch (trigger.type) {
    case "ticketInColumn":
      if (!covers(trigger, ticket)) return no(where);
      return yes(
        unhandledNews(automation, readMark(ctx, id)) ? where : `${where}. It has fired for that, and waits for news`,
      );
    case "subTicketStatus":
      if (!covers(trigger, ticket)) return no(where);
      return readMark(ctx, id)?.children ? yes("When a sub-ticket moves") : no("It has no sub-tickets");
    case "statusChange":
      if (!sameName(trigger.to ?? trigger.from ?? status, status)) return no(where);
      return yes(trigger.to ? `On its arrival in ${status}` : "When it moves");
    case "jobEnded":
      return yes("When a job on it ends");
    default:
      return yes(trigger.type === "mention" ? "When a comment mentions a member" : "When a comment comes");
  }
}
