import { openDatabase } from "../../directory/context.ts";
import { dueBriefings, recordBriefing } from "../../directory/daily-briefings.ts";
import { actorOf } from "../../directory/people.ts";
import type { Bindings } from "../../durable-objects/runtime/bindings.ts";
import { dispatch } from "../../durable-objects/runtime/dispatch.ts";
import { signalbox } from "../../protocol/actors.ts";
import type { BriefingItem } from "../../protocol/briefing.ts";
import { headlineOf, sectionNames } from "../../protocol/briefing-words.ts";
import { limits } from "../../protocol/limits.ts";
import type { Input } from "../../protocol/operations.ts";
import { unwrap } from "../../protocol/refusal.ts";
import { excerpt, shorten } from "../../protocol/words.ts";
import { getBriefing } from "./gather.ts";

const TITLE_CHARS = 100;

const lineOf = ({ section, boardName, title, reason }: BriefingItem) => ({
  heading: sectionNames[section],
  text: excerpt(`${boardName ? `${boardName}: ` : ""}${shorten(title, TITLE_CHARS)} · ${reason}`),
});

/** Recorded last, so that the next sweep makes up for a failure. `Alerts` knows a repeat by its person and date. */
export async function sendDailyBriefings(env: Bindings): Promise<void> {
  const db = openDatabase(env.DB);
  const due = await dueBriefings(db, Date.now());
  for (const { daily, person, date } of due.slice(0, limits.dailyBriefingsPerSweep)) {
    try {
      const briefing = await getBriefing(env, actorOf(person, "daily-briefing"), { timeZone: daily.timeZone });
      const message: Input<"deliverBriefing"> = {
        ...{ person: person.name, channelId: daily.channelId, lines: briefing.items.map(lineOf) },
        title: `Briefing for ${person.displayName}: ${headlineOf(briefing)}`,
      };
      const key = `briefing:${person.name}:${date}`;
      unwrap(await dispatch(env, "deliverBriefing", message, signalbox, { key, digest: key }));
      await recordBriefing(db, person.name, date);
    } catch (error) {
      console.error(`The briefing of ${person.name} was not sent. The next sweep tries again.`, error);
    }
  }
}
