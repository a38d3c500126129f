/** Finds the address that a watched job pings, and gives its heartbeat the schedule that the flags ask for. */
import type { Client } from "../../protocol/client.ts";
import { pingSlugOf } from "../../protocol/monitors.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { DAY, HOUR, SECOND } from "../../protocol/time.ts";
import { connect, parseUrl } from "../connection.ts";
import { findCredentials, type Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { parseSeconds } from "../seconds.ts";

export interface HeartbeatFlags extends Place {
  pingUrl?: string;
  period?: string;
  cron?: string;
  timeZone?: string;
  grace?: string;
}

export async function findPingUrl(name: string, flags: HeartbeatFlags, warn: (message: string) => void) {
  const wantsSchedule = [flags.period, flags.cron, flags.grace].some((flag) => flag !== undefined);
  if (flags.pingUrl) {
    if (wantsSchedule) warn("A ping URL cannot set the schedule. Set it in the dashboard, or use an editor's token.");
    const url = parseUrl(flags.pingUrl, "The ping URL") + new URL(flags.pingUrl).pathname.replace(/\/+$/, "");
    return /\/ping\/[\w-]{22}$/.test(url) ? `${url}/${requirePingSlug(name)}` : url;
  }

  const { board, ...connection } = findCredentials(flags);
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
  const { period, cron, grace, timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone } = flags;
  if (period !== undefined && cron !== undefined) throw new CommandFailure("Give --period or --cron, not both.");
  const schedule = {
    ...(period !== undefined && { periodSeconds: parseSeconds(period, "--period"), cron: null }),
    ...(cron !== undefined && { cron: cron.trim(), timeZone, periodSeconds: null }),
    ...(grace !== undefined && { graceSeconds: parseSeconds(grace, "--grace") }),
  };

  const pingSlug = requirePingSlug(name);
  const { items } = await api.listMonitors({ slug });
  const found = items.find((monitor) => monitor.kind === "heartbeat" && monitor.pingSlug === pingSlug);
  if (!found) {
    const defaults = { periodSeconds: DAY / SECOND, graceSeconds: HOUR / SECOND };
    await api.createMonitor({ slug, kind: "heartbeat", name, pingSlug, ...defaults, ...schedule });
  } else if (Object.entries(schedule).some(([field, value]) => Reflect.get(found, field) !== value)) {
    await api.updateMonitor({ slug, id: found.id, ...schedule });
  }
}
