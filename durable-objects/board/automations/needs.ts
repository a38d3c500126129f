/** Whether a step needs the one before it to have succeeded. A saved set always says; these fill in what a file leaves open. */
import type { Action } from "../../../protocol/actions.ts";
import type { Automation } from "../../../protocol/automations.ts";

/** The memory actions only tell what a run has done, so the step "before" is the last one that is not one of them. */
export const counts = ({ type }: { type: string }) => !type.endsWith("AgentMemory");

/** KittyClaw carries these out however an agent's run ended, and its files rely on that. */
const followAnyRun = new Set([
  "runAgent",
  "addComment",
  "setLabels",
  "assignTicket",
  "httpRequest",
  "executePowerShell",
]);

function needsByDefault(action: Action, before: Action | undefined): boolean {
  if (!before || !counts(action)) return false;
  if ("abortOnFailure" in before) return before.abortOnFailure;
  return !(before.type === "runAgent" && followAnyRun.has(action.type));
}

export function withNeeds(automation: Automation): Automation {
  const actions = automation.actions.map((action, index, all) => ({
    ...action,
    needsSuccess: action.needsSuccess ?? needsByDefault(action, all.slice(0, index).findLast(counts)),
  }));
  return { ...automation, actions };
}
