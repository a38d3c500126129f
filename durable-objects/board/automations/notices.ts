/** What a person should know about an automation that is valid, but may not do what they expect. */
import type { Automation, Notice } from "../../../protocol/automations.ts";
import { DAY, SECOND } from "../../../protocol/time.ts";
import { plural } from "../../../protocol/words.ts";
import { NO_POWERSHELL } from "./actions/jobs.ts";

export function* noticesOn({ id, enabled, trigger, actions }: Automation): Generator<Notice> {
  const notice = (field: string, message: string) => ({ automationId: id, field, message });

  if (trigger.type === "ticketInColumn" && trigger.columns.length === 0) {
    yield notice("trigger.columns", "It names no column, so it never fires.");
  }
  const runsAgent = actions.some(({ type }) => type === "runAgent");
  if (enabled && runsAgent && trigger.type === "interval") {
    const perDay = DAY / (trigger.seconds * SECOND);
    const often = trigger.cron || perDay < 2 ? "on its schedule" : `up to ${plural(Math.round(perDay), "time")} a day`;
    yield notice("trigger", `It runs an agent ${often}, work or no work, and that counts towards the day's limits.`);
  }
  for (const [index, { type }] of actions.entries()) {
    if (type === "executePowerShell") yield notice(`actions[${index}]`, NO_POWERSHELL);
  }
}
