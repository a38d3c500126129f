/** Finds the address that a watched job pings, and gives its heartbeat the schedule that the flags ask for. */
import type { Client } from "../../protocol/client.ts";
import { pingSlugOf } from "../../protocol/monitors.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { connect, parseUrl } from "../connection.ts";
import { findLastingCredentials, type Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { defaultSchedule, type ScheduleFlags, scheduleIn } from "./schedule.ts";

export interface HeartbeatFlags extends Place, ScheduleFlags {
  pingUrl?: string;
}

export async function findPingUrl(name: string, flags: HeartbeatFlags, warn: (message: string) => void) {
  const wantsSchedule = [flags.period, flags.cron, flags.grace].some((flag) => flag !== undefined);
  if (flags.pingUrl) {
    if (wantsSchedule) warn("A ping URL cannot set the schedule. Set it in the dashboard, or use an editor's token.");
    const url = parseUrl(flags.pingUrl, "The ping URL") + new URL(flags.pingUrl).pathname.replace(/\/+$/, "");
    return /\/ping\/[\w-]{22}$/.test(url) ? `${url}/${requirePingSlug(name)}` : url;
  }

  const { board, ...connection } = findLastingCredentials(flags);
  const api = connect(connection);
  const slug = board ?? (await findOnlyBoard(api));
  if (wantsSchedule) {
    await setSchedule(api, slug, name, flags).catch((error) => {
      if (!(error instanceof Refusal || error instanceof CommandFailure)) throw error;
      warn(`The schedule is not set. ${error.message}`);
    });
  }
  // Not the reply's own address, which may be a tunnel's.
  return `${connection.url}/ping/${(await api.preparePingKey({ slug })).pingKey}/${requirePingSlug(name)}`;
}

function requirePingSlug(name: string): string {
  const slug = pingSlugOf(name);
  if (slug) return slug;
  throw new CommandFailure(`"${name}" cannot name a heartbeat. Use a name with a letter from a to z or a digit in it.`);
}

async function findOnlyBoard(api: Client): Promise<string> {
  const { board } = await api.getMe({});
  if (board) return board;
  const [only, other] = (await api.listBoards({ limit: 2 })).items;
  if (only && !other) return only.slug;
  throw new CommandFailure("A heartbeat belongs to a board. Name one with --board.");
}

async function setSchedule(api: Client, slug: string, name: string, flags: HeartbeatFlags): Promise<void> {
  const schedule = scheduleIn(flags);
  const pingSlug = requirePingSlug(name);
  const { items } = await api.listMonitors({ slug });
  const found = items.find((monitor) => monitor.kind === "heartbeat" && monitor.pingSlug === pingSlug);
  if (!found) {
    await api.createMonitor({ slug, kind: "heartbeat", name, pingSlug, ...defaultSchedule, ...schedule });
  } else if (Object.entries(schedule).some(([field, value]) => Reflect.get(found, field) !== value)) {
    await api.updateMonitor({ slug, id: found.id, ...schedule });
  }
}
