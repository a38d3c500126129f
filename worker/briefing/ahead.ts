/** What is scheduled, and a budget that is about to stop work. */
import { DAY, dayOf, localTime, SECOND } from "../../protocol/time.ts";
import { dollars } from "../../protocol/words.ts";
import { aboutTicket, type Clock, type Draft, priceOn, type SurveyedBoard } from "./draft.ts";

/** What runs on most days is routine, and would be in every briefing. */
const RARE_SECONDS = (2 * DAY) / SECOND;
const NEARLY_SPENT = 0.8;

export function* ahead(clock: Clock, board: SurveyedBoard): Generator<Draft> {
  const { slug, scheduled, timers, work } = board;
  for (const ticket of scheduled) {
    const occurrence = [ticket.id, ticket.at];
    yield { kind: "scheduled", ...aboutTicket(slug, ticket), occurrence, ...due(clock, "Moves to Todo", ticket.at) };
  }
  for (const { id, name, at } of timers.filter(({ everySeconds }) => everySeconds >= RARE_SECONDS)) {
    yield {
      ...{ kind: "automation", board: slug, occurrence: [id, at], title: name, path: `/boards/${slug}/automations` },
      ...due(clock, "Runs", at),
    };
  }

  const { dailyBudgetUsd, today } = work;
  if (dailyBudgetUsd && today.spentUsd >= NEARLY_SPENT * dailyBudgetUsd) {
    yield {
      ...{ kind: "budget", board: slug, occurrence: [dayOf(clock.now)], section: "today" },
      title: `${dollars(today.spentUsd)} of the day's ${priceOn(dailyBudgetUsd, board)} is spent or reserved`,
      reason: "Once it is gone, no run starts before midnight UTC",
      path: `/boards/${slug}/insight`,
    };
  }
}

function due({ now, timeZone }: Clock, verb: string, dueAt: string): Pick<Draft, "section" | "reason" | "dueAt"> {
  const { date, clock } = localTime(Date.parse(dueAt), timeZone);
  if (date === localTime(now, timeZone).date) return { section: "today", dueAt, reason: `${verb} at ${clock}` };
  const weekday = new Date(dueAt).toLocaleDateString("en", { timeZone, weekday: "long" });
  return { section: "week", dueAt, reason: `${verb} on ${weekday} at ${clock}` };
}
