import "./monitors.css";
import { useQuery } from "@tanstack/react-query";
import { Pause, Pencil, Play, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import type { Monitor } from "../../protocol/monitors.ts";
import { SECOND } from "../../protocol/time.ts";
import { percent } from "../../protocol/words.ts";
import { isRefusal } from "../api/errors.ts";
import { api, change, read, refresh, SLOW_POLL_MS } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { ConfirmButton } from "../ui/Dialog.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Facts } from "../ui/Facts.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { latency, schedule, span, stateSignals } from "./describe.ts";
import { History } from "./History.tsx";
import { MonitorButton } from "./MonitorForm.tsx";
import { OpenAlert } from "./OpenAlert.tsx";
import { HowToPing } from "./Pinging.tsx";

/** A new canary's first probe is moments away. */
const awaitsFirstProbe = (monitor?: Monitor) =>
  monitor?.kind === "canary" && monitor.state === "new" && !monitor.lastSeenAt;

export default function MonitorScreen({ id }: { id: number }) {
  const { slug } = useBoard();
  const query = useQuery({
    ...read("getMonitor", { slug, id }),
    refetchInterval: ({ state }) => (awaitsFirstProbe(state.data) ? 2 * SECOND : SLOW_POLL_MS),
  });
  const monitor = query.data;
  if (isRefusal(query.error, "not-found") || isRefusal(query.error, "invalid-input")) {
    return (
      <Empty title="There is no such monitor">
        <p>It may have been deleted. A self-test removes its own when it is done.</p>
        <Link href={`/boards/${slug}/monitors`}>See this board's monitors</Link>
      </Empty>
    );
  }
  if (!monitor) return <Pending query={query} />;

  const signal = stateSignals[monitor.state];
  return (
    <div className="page monitor" data-stale={query.isError}>
      <Pending query={query} />
      <div className="row">
        <div className="row grow">
          <h2>{monitor.name}</h2>
          <Lamp {...signal} />
        </div>
        <Controls monitor={monitor} />
      </div>
      {monitor.reason && <Notice aspect={signal.aspect} title={monitor.reason} />}
      <OpenAlert key={monitor.state} id={id} />
      <Facts className="panel padded monitor-facts" facts={factsOf(monitor)} missing="–" />
      {monitor.kind === "heartbeat" && <HowToPing heartbeat={monitor} />}
      <History monitor={monitor} />
    </div>
  );
}

function factsOf(monitor: Monitor): Record<string, ReactNode> {
  const when = (at?: string | null) => at && <Time at={at} />;
  const since = { [`${stateSignals[monitor.state].word} since`]: when(monitor.since) };
  if (monitor.kind === "heartbeat") {
    return {
      ...since,
      "Last ping": when(monitor.lastSeenAt),
      ...(monitor.runningSince && { "Run began": when(monitor.runningSince) }),
      "Next due": when(monitor.nextTimes[0]),
      Schedule: schedule(monitor),
      Grace: span(monitor.graceSeconds),
      Severity: monitor.severity,
    };
  }
  return {
    URL: monitor.url,
    ...since,
    "Recent uptime": monitor.uptime === null ? null : percent(monitor.uptime),
    "30-day uptime": monitor.monthUptime === null ? null : percent(monitor.monthUptime),
    "Median latency": monitor.medianLatencyMs === null ? null : latency(monitor.medianLatencyMs),
    "Last probe": when(monitor.lastSeenAt),
    Schedule: schedule(monitor),
    Severity: monitor.severity,
  };
}

function Controls({ monitor }: { monitor: Monitor }) {
  const { slug } = useBoard();
  const [, navigate] = useLocation();
  const { id, name, kind } = monitor;
  const paused = monitor.state === "paused";
  if (!useMe().canEdit) return null;

  async function remove() {
    await api.deleteMonitor({ slug, id });
    await refresh(slug, new Set(["listMonitors"]));
    navigate(`/boards/${slug}/monitors`);
  }

  return (
    <div className="row">
      <ActionButton icon={paused ? Play : Pause} action={() => change("updateMonitor", { slug, id, paused: !paused })}>
        {paused ? "Resume" : "Pause"}
      </ActionButton>
      <MonitorButton kind={kind} monitor={monitor} button={{ icon: Pencil, children: "Edit" }} />
      <ConfirmButton
        button={{ look: "quiet", icon: Trash2, label: `Delete ${name}` }}
        question={`Delete ${name}?`}
        consequence="Its history goes for good, and its alert ends."
        verb="Delete"
        action={remove}
      />
    </div>
  );
}
