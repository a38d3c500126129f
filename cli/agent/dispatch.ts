import type { Automation } from "../../protocol/automations.ts";

/** Whether it can start the agent on a ticket that is assigned to it. Conditions on anything else may yet hold. */
export function dispatches({ enabled, trigger, conditions, actions }: Automation, agent: string): boolean {
  const isOnArrival =
    trigger.type === "statusChange" || (trigger.type === "ticketInColumn" && (trigger.assigneeSlug ?? agent) === agent);
  const admitsIt = conditions.every((each) => each.type !== "assignedTo" || each.slugs.includes(agent) !== each.negate);
  const runsIt = actions.some((each) => each.type === "runAgent" && [agent, "{assignee}"].includes(each.agent));
  return enabled && isOnArrival && admitsIt && runsIt;
}
