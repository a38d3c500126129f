import type { Severity } from "../../protocol/boards.ts";
import type { Monitor } from "../../protocol/monitors.ts";
import { SECOND } from "../../protocol/time.ts";
import { duration, percent, sameName } from "../../protocol/words.ts";
import type { Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { show } from "../output.ts";
import { parseSeconds } from "../seconds.ts";
import { table } from "../table.ts";
import { findTarget } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { defaultSchedule, type ScheduleFlags, scheduleIn } from "../watch/schedule.ts";
import { coloured, facts, heading, paragraphs, relative } from "../words.ts";

const HISTORY_SHOWN = 10;

function describeSchedule(monitor: Monitor): string {
  if (monitor.kind === "canary") return `every ${duration(monitor.intervalSeconds * SECOND)}`;
  const { periodSeconds, cron, timeZone } = monitor;
  return periodSeconds === null ? `${cron} (${timeZone})` : `every ${duration(periodSeconds * SECOND)}`;
}

function describeMonitor(monitor: Monitor): string {
  const own =
    monitor.kind === "heartbeat"
      ? { Grace: duration(monitor.graceSeconds * SECOND), "Ping URL": monitor.pingUrl }
      : {
          URL: monitor.url,
          Markers: monitor.markers.join(", "),
          Uptime: monitor.monthUptime !== null && `${percent(monitor.monthUptime)} in 30 days`,
        };
  const { state, reason, since, severity } = monitor;
  const summary = facts({
    State: coloured(state),
    Why: reason,
    Since: relative(since),
    Severity: severity,
    Schedule: describeSchedule(monitor),
    ...own,
  });
  return `${heading(`${monitor.name} (${monitor.kind} ${monitor.id})`)}\n${summary}`;
}

/** By its id or its name. Where that fits several, none is guessed at. */
async function findMonitor(typed: string, flags: Place) {
  const { api, slug } = await findTarget(flags);
  const { items } = await api.listMonitors({ slug });
  const byId = items.filter(({ id }) => String(id) === typed);
  const [monitor, other] = byId.length > 0 ? byId : items.filter(({ name }) => sameName(name, typed.trim()));
  if (monitor && !other) return { api, slug, id: monitor.id, monitor };
  const fault = monitor ? "several monitors" : "no monitor";
  const listing = commandLine("monitor", "list", "--board", slug);
  throw new CommandFailure(`The board ${slug} has ${fault} called "${typed}". Use an id from \`${listing}\`.`);
}

export async function list(flags: Place): Promise<void> {
  const { api, slug } = await findTarget(flags);
  const { items } = await api.listMonitors({ slug });
  const words = table(items, {
    id: ({ id }) => id,
    state: ({ state }) => coloured(state),
    kind: ({ kind }) => kind,
    schedule: describeSchedule,
    "last seen": ({ lastSeenAt }) => (lastSeenAt ? relative(lastSeenAt) : "never"),
    name: ({ name }) => name,
  });
  show(
    { items },
    items.length > 0 ? words : `The board ${slug} has no monitors. Add one with \`${commandLine("monitor", "add")}\`.`,
  );
}

export async function view(typed: string, flags: Place): Promise<void> {
  const { api, slug, id, monitor } = await findMonitor(typed, flags);
  const { items: history } = await api.getMonitorHistory({ slug, id });
  const latest = table(history.slice(0, HISTORY_SHOWN), {
    when: ({ at }) => relative(at),
    result: ({ result }) => coloured(result),
    status: ({ status }) => status,
    took: ({ durationMs }) => (durationMs === null ? null : `${durationMs} ms`),
    detail: ({ detail }) => detail?.slice(-100),
  });
  show({ ...monitor, history }, paragraphs(describeMonitor(monitor), history.length > 0 && latest));
}

interface AddFlags extends Place, ScheduleFlags {
  url?: string;
  interval?: string;
  marker?: string[];
  severity?: Severity;
}

function fieldsIn({ url, interval, marker: markers, ...flags }: AddFlags) {
  if (url !== undefined) {
    return { kind: "canary" as const, url, intervalSeconds: parseSeconds(interval ?? "5m", "--interval"), markers };
  }
  if (interval ?? markers) throw new CommandFailure("--interval and --marker are for a canary, which needs --url.");
  return { kind: "heartbeat" as const, ...defaultSchedule, ...scheduleIn(flags) };
}

export async function add(name: string, flags: AddFlags): Promise<void> {
  const fields = fieldsIn(flags);
  const { api, slug } = await findTarget(flags);
  const monitor = await api.createMonitor({ slug, name, severity: flags.severity, ...fields });
  show(monitor, describeMonitor(monitor));
}

export async function setPaused(paused: boolean, typed: string, flags: Place): Promise<void> {
  const { api, slug, id } = await findMonitor(typed, flags);
  const monitor = await api.updateMonitor({ slug, id, paused });
  show(monitor, oneLine(`${paused ? "Paused" : "Resumed"} ${monitor.name}.`));
}

export async function remove(typed: string, flags: Place & { yes?: boolean }): Promise<void> {
  const { api, slug, id, monitor } = await findMonitor(typed, flags);
  if (!flags.yes) {
    throw new CommandFailure(
      `This would delete the ${monitor.kind} "${oneLine(monitor.name)}" of ${slug} for good, with its history. Add --yes to do it.`,
    );
  }
  await api.deleteMonitor({ slug, id });
  show(monitor, oneLine(`Deleted ${monitor.name}.`));
}
