/** What a person should know about an automation that is valid, but may not do what they expect. */
import type { Automation, Notice } from "../../../protocol/automations.ts";
import { DAY, SECOND } from "../../../protocol/time.ts";
import { plural } from "../../../protocol/words.ts";
import { NO_POWERSHELL } from "./actions/jobs.ts";
import { counts } from "./needs.ts";
import { partsOf } from "./references.ts";

export function* noticesOn(automation: Automation): Generator<Notice> {
  const { id, enabled, trigger, actions } = automation;
  const notice = (field: string, message: string) => ({ automationId: id, field, message });

  if (trigger.type === "ticketInColumn" && trigger.columns.length === 0) {
    yield notice("trigger.columns", "It names no column, so it never fires.");
  }
  if (actions.length === 0) yield notice("actions", "It has no actions, so it does nothing.");
  const runsAgent = actions.some(({ type }) => type === "runAgent");
  if (enabled && runsAgent && trigger.type === "interval") {
    const perDay = DAY / (trigger.seconds * SECOND);
    const often = trigger.cron || perDay < 2 ? "on its schedule" : `up to ${plural(Math.round(perDay), "time")} a day`;
    yield notice("trigger", `It runs an agent ${often}, work or no work, and that counts towards the day's limits.`);
  }
  for (const [field, part] of partsOf(automation)) {
    if (part.type === "executePowerShell") yield notice(field, NO_POWERSHELL);
  }
}

/** Once for a file, since KittyClaw's have these actions after every run. */
export function* noticeOnMemory(automations: Automation[]): Generator<Notice> {
  if (automations.every(({ actions }) => actions.every(counts))) return;
  const message =
    "consolidateAgentMemory starts no second run: after a kickback or a failure, the run itself proposes a lesson for a " +
    "person to accept. commitAgentMemory has nothing to commit. Bring existing memory over with `signalbox lesson import`.";
  yield { automationId: null, field: "automations", message };
}

export function noticeOnBudget(usd: number): Notice {
  const message = usd > 0 ? `It sets the board's daily budget to $${usd}.` : "It lifts the board's daily budget.";
  return { automationId: null, field: "dailyBudgetUsd", message };
}
