import type { DailyBriefing } from "../../protocol/briefing.ts";
import type { Client } from "../../protocol/client.ts";
import { sameName } from "../../protocol/words.ts";
import { apiAt, type Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { machineTimeZone } from "../installation.ts";
import { show } from "../output.ts";
import { oneLine } from "../terminal.ts";

interface Flags extends Place {
  at?: string;
  channel?: string;
  timeZone?: string;
  off?: boolean;
  person?: string;
}

export async function daily(flags: Flags): Promise<void> {
  const { person, off, at, channel, timeZone } = flags;
  const api = apiAt(flags);
  if (off) await api.stopDailyBriefing({ person });
  const before = await api.getDailyBriefing({ person });
  const after = (at ?? channel ?? timeZone) === undefined ? before : await change(api, before.daily, flags);
  show(after, describe(after.daily));
}

/** What is not given stays as it was. */
async function change(api: Client, before: DailyBriefing | null, flags: Flags) {
  const { person, channel, at = before?.at, timeZone = before?.timeZone ?? machineTimeZone() } = flags;
  const channelId = channel === undefined ? before?.channelId : await findChannel(api, channel);
  if (at === undefined || channelId === undefined) throw new CommandFailure("The first time, give --at and --channel.");
  return api.setDailyBriefing({ person, channelId, timeZone, at: at.padStart(5, "0") });
}

async function findChannel(api: Client, typed: string): Promise<number> {
  const { items } = await api.listChannels({});
  const [found, second] = items.filter(({ id, name }) => sameName(name, typed) || String(id) === typed);
  if (found && !second) return found.id;
  const known = items.map(({ id, name }) => `${id} (${name})`).join(", ");
  throw new CommandFailure(
    `${second ? "More than one" : "No"} channel is called "${typed}". ${known ? `Use one of ${known}.` : "Add one in the dashboard, under Alerts."}`,
  );
}

function describe(daily: DailyBriefing | null): string {
  if (!daily) return "No daily briefing is sent.";
  const { person, at, timeZone, channelName } = daily;
  if (channelName === null) return "Its channel is removed or switched off, so nothing is sent. Give --channel.";
  return oneLine(`The briefing of ${person} goes to ${channelName} every day at ${at} (${timeZone}).`);
}
