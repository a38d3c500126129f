import type { Monitor } from "../../protocol/monitors.ts";
import { percent } from "../../protocol/words.ts";
import { Entry, Group } from "../ui/Group.tsx";
import { Time } from "../ui/Time.tsx";
import { kindTitles, latency, monitorPath, rank, schedule, stateSignals } from "./describe.ts";
import { Sparkline } from "./Sparkline.tsx";

interface Row {
  slug: string;
  monitor: Monitor;
  /** The board's name, where there are several. */
  board?: string;
}

/** Canaries, then heartbeats, each with the worst first. */
export function MonitorGroups({ rows }: { rows: Row[] }) {
  const sorted = rows.toSorted((one, other) => rank(one.monitor) - rank(other.monitor));
  return Object.entries(kindTitles).map(([kind, title]) => (
    <Group key={kind} title={title}>
      {sorted
        .filter(({ monitor }) => monitor.kind === kind)
        .map((row) => (
          <MonitorEntry key={monitorPath(row.slug, row.monitor.id)} {...row} />
        ))}
    </Group>
  ));
}

function MonitorEntry({ slug, monitor, board }: Row) {
  const { aspect, word } = stateSignals[monitor.state];
  const detail = (
    <>
      {word} · {board && <span className="wide-only">{board} · </span>}
      {monitor.reason ?? <Record monitor={monitor} />}
    </>
  );
  return (
    <Entry
      aspect={aspect}
      title={monitor.name}
      href={monitorPath(slug, monitor.id)}
      detail={detail}
      aside={<Sparkline points={monitor.recent} slots={30} />}
    />
  );
}

function Record({ monitor }: { monitor: Monitor }) {
  if (monitor.kind === "canary") {
    const { monthUptime, medianLatencyMs } = monitor;
    if (monthUptime === null) return schedule(monitor);
    return `${percent(monthUptime)} in 30 days${medianLatencyMs === null ? "" : ` · ${latency(medianLatencyMs)}`}`;
  }
  const at = monitor.runningSince ?? monitor.lastSeenAt;
  if (!at) return "no ping yet";
  return (
    <>
      {monitor.runningSince ? "a run began" : "pinged"} <Time at={at} />
      <span className="wide-only"> · {schedule(monitor)}</span>
    </>
  );
}
