/** Each trigger, condition and action as a clause, with the values that a person chose set in bold. */
import { createElement, Fragment, type ReactNode } from "react";
import type { Action } from "../../protocol/actions.ts";
import type { Condition } from "../../protocol/conditions.ts";
import type { Trigger } from "../../protocol/triggers.ts";
import { duration, plural, shorten } from "../../protocol/words.ts";
import { placeholders } from "./forms/sources.ts";
import { choiceName } from "./forms/wording.ts";

const run = (nodes: ReactNode[]) => createElement(Fragment, null, ...nodes);

function say(words: TemplateStringsArray, ...values: ReactNode[]): ReactNode {
  const marked = values.map((value) => (value && typeof value === "string" ? createElement("b", null, value) : value));
  return run(words.flatMap((word, index) => [word, marked[index]]));
}

export const joined = (clauses: ReactNode[], word: string) =>
  run(clauses.flatMap((clause, index) => (index === 0 ? [clause] : [word, clause])));

const either = (items: string[]) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(items);
const quoted = (text: string) => `“${shorten(text, 60)}”`;
const who = (member: string) => (Object.hasOwn(placeholders, member) ? run([placeholders[member]]) : member);
const byKinds = (kinds: string[]) =>
  kinds.length > 0 && say` by ${either(kinds.map((kind) => `${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind}`))}`;

export function sayTrigger(trigger: Trigger): ReactNode {
  switch (trigger.type) {
    case "ticketInColumn": {
      const whose = trigger.assigneeSlug && say` of ${trigger.assigneeSlug}`;
      return say`a ticket${whose} is in ${either(trigger.columns) || "no column"}`;
    }
    case "statusChange":
      return say`a ticket moves${trigger.from && say` from ${trigger.from}`}${trigger.to && say` to ${trigger.to}`}`;
    case "subTicketStatus":
      return say`the sub-tickets of a ticket${trigger.parentColumn && say` in ${trigger.parentColumn}`} change`;
    case "ticketCommentAdded": {
      const by = trigger.authors.length > 0 ? say` by ${either(trigger.authors)}` : byKinds(trigger.authorKinds);
      return say`a comment is added${by}`;
    }
    case "mention":
      return say`${either(trigger.members) || say`a member`} is mentioned${byKinds(trigger.authorKinds)}`;
    case "jobEnded":
      return say`a job of ${trigger.automationId ?? say`another automation`} ends as ${either(trigger.states)}`;
    case "interval":
      if (trigger.cron) return say`the time matches ${<code>{trigger.cron}</code>} in ${trigger.timeZone}`;
      return say`a timer goes off, every ${duration(trigger.seconds * 1000).replace(/^1 /, "")}`;
    case "gitCommit":
      return "a commit reaches the default branch";
    case "boardIdle":
      return say`every ticket is in ${either(trigger.idleColumns)}`;
    case "agentInactivity":
      return say`no agent has started for ${plural(trigger.minutesIdle, "minute")}`;
    case "alert":
      return say`an alert begins${trigger.severities.length > 0 && say` as ${either(trigger.severities)}`}`;
    case "webhook":
      return "its webhook is called";
  }
}

export function sayCondition(condition: Condition): ReactNode {
  const not = condition.negate && "not ";
  switch (condition.type) {
    case "ticketInColumn":
      return say`the ticket is ${not}in ${either(condition.columns) || "any column"}`;
    case "assignedTo":
      if (condition.slugs.length === 0) return say`the ticket is ${not ? "assigned" : "unassigned"}`;
      return say`the ticket is ${not}assigned to ${either(condition.slugs)}`;
    case "labels":
      return say`the ticket is ${not}labelled ${either(condition.labels) || "in any way"}`;
    case "priority":
      return say`the priority is ${not}${either(condition.priorities) || "any"}`;
    case "textMatches":
      return say`the ${condition.field} ${not ? say`does ${not}match` : say`matches`} ${<code>{condition.pattern}</code>}`;
    case "fieldLength":
      return say`the ${condition.field} is ${not}${`${choiceName(condition.mode).toLowerCase()} ${plural(condition.length, "character")}`} long`;
    case "hasParent":
      return say`the ticket is ${condition.value === condition.negate && "not "}a sub-ticket`;
    case "allSubTicketsInStatus":
      return say`${not}all sub-tickets are in ${either(condition.statuses)}`;
    case "ticketCountInColumn": {
      const { sameAssignee, assigneeSlug, operator, value } = condition;
      const whose = sameAssignee ? say`the assignee's ` : assigneeSlug && say`${assigneeSlug}'s `;
      const columns = either(condition.columns) || "Todo or InProgress";
      return say`${whose}tickets in ${columns} ${not && say`do ${not}`}number ${`${choiceName(operator).toLowerCase()} ${value}`}`;
    }
    case "ticketAge": {
      const when = `${condition.mode === "olderThan" ? "over" : "under"} ${plural(condition.hours, "hour")}`;
      return say`the ticket was ${not}${condition.field === "createdAt" ? say`created` : say`last edited`} ${when} ago`;
    }
    case "anyOf": {
      const clauses = joined(condition.conditions.map(sayCondition), not ? " nor " : " or ");
      return not ? say`${"neither"} ${clauses}` : say`either ${clauses}`;
    }
  }
}

export function sayAction(action: Action): ReactNode {
  switch (action.type) {
    case "runAgent":
      return say`run ${who(action.agent)}`;
    case "runImprover":
      return say`have the improver look at the ${action.brief}`;
    case "moveTicketStatus":
      return say`move the ticket to ${action.to}`;
    case "assignTicket":
      return action.slug ? say`assign it to ${who(action.slug)}` : "unassign it";
    case "setLabels": {
      const add = action.add.length > 0 && say`label it ${action.add.join(", ")}`;
      const remove = action.remove.length > 0 && say`take off ${action.remove.join(", ")}`;
      return add || remove ? joined([add, remove].filter(Boolean), " and ") : "leave its labels";
    }
    case "addComment":
      return `comment ${quoted(action.content)}`;
    case "createTicket": {
      const whom = action.assignedTo && say` for ${who(action.assignedTo)}`;
      return say`create ${quoted(action.title)}${whom}${action.board && say` on ${action.board}`}`;
    }
    case "runCommand":
      return say`run the command ${action.command}`;
    case "askApproval":
      return action.document ? say`ask approval of its ${action.document}` : say`ask ${quoted(action.title)}`;
    case "addRelatedWork":
      return "list related finished work";
    case "raiseAlert":
      return say`${action.resolved ? say`end` : say`raise`} the alert ${quoted(action.title)}`;
    case "httpRequest":
      return say`send a ${action.method} request`;
    case "consolidateAgentMemory":
      return "record the lesson that the run proposed";
    case "commitAgentMemory":
      return "commit nothing, since lessons are kept on the board";
    case "executePowerShell":
      return <span className="soft">PowerShell (never run)</span>;
  }
}
