/** The status as lines for a terminal. Every state is a word, so that it reads the same without colour. */
import { styleText } from "node:util";
import type { InboxItem } from "../../protocol/inbox.ts";
import type { Canary, Heartbeat } from "../../protocol/monitors.ts";
import type { Runner } from "../../protocol/runners.ts";
import type { BoardStatus, Finding, Status, WorkStatus } from "../../protocol/status.ts";
import { dollars, percent, plural, roughDuration } from "../../protocol/words.ts";
import { oneLine } from "../terminal.ts";

const BARS = "▁▂▃▄▅▆▇█";
const colours: Record<string, "green" | "yellow" | "red"> = {
  ...{ ok: "green", up: "green", online: "green" },
  ...{ attention: "yellow", unknown: "yellow", late: "yellow", offline: "yellow", blocked: "yellow" },
  ...{ down: "red", "out-of-service": "red" },
};
const paint = (state: string, text: string) => styleText(colours[state] ?? "reset", text);

type Part = string | false | null | undefined;
const list = (...parts: Part[]) => parts.filter(Boolean).join(", ");
const sentences = (...parts: Part[]) => parts.filter(Boolean).join(". ");

interface Row {
  state: string;
  name: string;
  detail: string;
}

export function describeStatus(status: Status): string {
  const { health, headline, findings, boards, alerting } = status;
  const now = Date.parse(status.at);
  const sweep = alerting?.lastSweepAt ? `last sweep ${ago(alerting.lastSweepAt, now)}` : "no sweep seen";
  const channels = alerting && plural(alerting.workingChannels, "working channel");
  return [
    [
      styleText("bold", `${paint(health, health.toUpperCase())}  ${oneLine(headline)}`),
      ...(findings.length > 1 ? table(findings.map((finding) => findingRow(finding, status))) : []),
    ],
    ...boards.map((board) => describeBoard(board, status.inbox.items, now)),
    [styleText("dim", list(`As of ${new Date(now).toTimeString().slice(0, 8)}`, sweep, channels))],
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function findingRow({ health, message, alertId }: Finding, { alerting }: Status): Row {
  const alert = alerting?.alerts.find(({ id }) => id === alertId);
  const facts = alert && list(alert.board, alert.state, alert.count > 1 && plural(alert.count, "report"));
  return { state: health, name: facts ? `${message} (${facts})` : message, detail: "" };
}

function describeBoard({ slug, name, work, monitors }: BoardStatus, inbox: InboxItem[], now: number): string[] {
  const rows = [
    ...(monitors ?? []).filter((monitor) => monitor.kind === "canary").map(canaryRow),
    ...(monitors ?? []).filter((monitor) => monitor.kind === "heartbeat").map((each) => heartbeatRow(each, now)),
    ...(work?.runners ?? []).map((runner) => runnerRow(runner, now)),
    ...inbox.flatMap((item) =>
      item.board === slug && "ticketId" in item
        ? { state: item.kind, name: `#${item.ticketId} ${item.title}`, detail: "" }
        : [],
    ),
  ];
  return [`${styleText("bold", oneLine(name))}  ${work ? describeWork(work) : "did not answer"}`, ...table(rows)];
}

function describeWork({ today, dailyBudgetUsd, billing, jobs, blocked, inReview, halts }: WorkStatus): string {
  const budget = dailyBudgetUsd === null ? "" : ` of ${dollars(dailyBudgetUsd)}`;
  const counts = Object.entries({ running: jobs.running, waiting: jobs.ready, blocked, "in review": inReview });
  return list(
    halts.length > 0 && "halted",
    `${dollars(today.spentUsd)}${budget} today${billing === "subscription" ? " (API equivalent)" : ""}`,
    ...counts.map(([what, count]) => count > 0 && `${count} ${what}`),
  );
}

function canaryRow({ state, name, recent, monthUptime, medianLatencyMs, reason }: Canary): Row {
  const share = monthUptime !== null && `${percent(monthUptime)} in 30 days`;
  const facts = sentences(list(share, medianLatencyMs !== null && `${medianLatencyMs} ms`), reason);
  return { state, name, detail: `${sparkline(recent)} ${facts || "not probed yet"}` };
}

/** A bar for each probe's latency; × for one that failed, and ? for one that could not look. */
function sparkline(probes: Canary["recent"]): string {
  const slowestMs = Math.max(1, ...probes.map(({ result, durationMs }) => (result === "up" && durationMs) || 0));
  const bar = (durationMs: number) => BARS[Math.round((durationMs / slowestMs) * (BARS.length - 1))];
  return probes
    .map(({ result, durationMs }) => (result === "up" ? bar(durationMs ?? 0) : result === "down" ? "×" : "?"))
    .join("");
}

function heartbeatRow({ state, name, lastSeenAt, runningSince, reason }: Heartbeat, now: number): Row {
  const last = lastSeenAt ? `last ping ${ago(lastSeenAt, now)}` : "never pinged";
  return { state, name, detail: sentences(list(last, runningSince && `started ${ago(runningSince, now)}`), reason) };
}

function runnerRow({ state, name, liveRuns, lastSeenAt }: Runner, now: number): Row {
  const doing = liveRuns > 0 ? plural(liveRuns, "run") : "idle";
  return { state, name, detail: list("runner", state === "offline" ? `last seen ${ago(lastSeenAt, now)}` : doing) };
}

function table(rows: Row[]): string[] {
  const stateColumns = Math.max(...rows.map(({ state }) => state.length));
  const nameColumns = Math.max(...rows.map(({ name, detail }) => (detail ? oneLine(name).length : 0)));
  return rows.map(({ state, name, detail }) =>
    `  ${paint(state, state.padEnd(stateColumns))}  ${oneLine(name).padEnd(nameColumns)}  ${oneLine(detail)}`.trimEnd(),
  );
}

const ago = (time: string, now: number) => `${roughDuration(Math.max(0, now - Date.parse(time)))} ago`;
