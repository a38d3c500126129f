/** From what the stores said to one answer. It is "ok" only when everything could be seen and someone could be told. */
import type { Alert } from "../../protocol/alerts.ts";
import type { Monitor } from "../../protocol/monitors.ts";
import { type BoardStatus, type Finding, Health, type Status } from "../../protocol/status.ts";
import { MINUTE } from "../../protocol/time.ts";
import { plural } from "../../protocol/words.ts";

type Facts = Omit<Status, "health" | "headline" | "findings" | "inbox">;

/** Messages pass through an outbox all the time. Only one that stays is a backlog. */
const BACKLOG_MS = 2 * MINUTE;

export function judge(facts: Facts, silentStores: string[]): Pick<Status, "health" | "headline" | "findings"> {
  const alerts = facts.alerting?.alerts.filter(({ severity }) => severity !== "info") ?? [];
  const findings = [
    ...alerts.map(ofAlert),
    ...silentStores.map((store) => finding("unknown", `The store ${store} did not answer`, "/")),
    ...facts.boards.flatMap((board) => [...ofBoard(board, alerts)]),
    ...ofSignalbox(facts, alerts),
  ].sort((one, other) => Health.options.indexOf(other.health) - Health.options.indexOf(one.health));

  const [worst] = findings;
  if (!worst) return { health: "ok", headline: "Everything is all right", findings };
  const headline = findings.length === 1 ? worst.message : plural(findings.length, "problem");
  return { health: worst.health, headline, findings };
}

const finding = (health: Health, message: string, path: string): Finding => ({ health, message, path });

/** An acknowledged outage is still an outage. */
function ofAlert({ id, severity, title }: Alert): Finding {
  return { ...finding(severity === "critical" ? "down" : "attention", title, `/alerts/${id}`), alertId: id };
}

function* ofBoard({ slug, name, work, monitors }: BoardStatus, alerts: Alert[]): Generator<Finding> {
  for (const monitor of monitors ?? []) {
    const path = `/boards/${slug}/monitors/${monitor.id}`;
    const health = healthOf(monitor);
    const isSaid = alerts.some(({ url }) => url === path) && health !== "unknown";
    if (health !== "ok" && !isSaid) yield finding(health, `${monitor.name} is ${monitor.state}`, path);
  }
  if (!work) return;

  const halt = work.halts.find(({ source }) => source === "person");
  if (halt) yield finding("attention", `${name} is halted: ${halt.reason}`, `/boards/${slug}`);

  const isStranded = work.jobs.ready > 0 && !work.runners.some(({ state }) => state === "online");
  if (isStranded && !alerts.some(({ board, key }) => board === slug && key === "waiting:no-runner")) {
    yield finding("attention", `${name} has work waiting and no runner online`, `/boards/${slug}/runners`);
  }
}

function healthOf({ state, severity }: Monitor): Health {
  if (state === "down") return severity === "critical" ? "down" : "attention";
  return state === "unknown" ? "unknown" : "ok";
}

function* ofSignalbox({ at, halt, alerting, backlogs }: Facts, alerts: Alert[]): Generator<Finding> {
  const isAlerted = (key: string) => alerts.some((alert) => alert.source === "signalbox" && alert.key === key);

  if (halt) yield finding("attention", `The workspace is halted: ${halt.reason}`, "/");
  if (alerting?.workingChannels === 0) {
    yield finding(
      "attention",
      "Nobody would be told of a problem: no working channel would carry it",
      "/alerts/channels",
    );
  }
  if (alerting?.sweepOverdue && !isAlerted("sweep-stopped")) {
    yield finding("unknown", "The cron sweep has stopped, so nothing checks that Signalbox itself works", "/");
  }
  for (const { store, pending, oldestAt, deadLetters } of backlogs) {
    if (deadLetters > 0 && !isAlerted("dead-letters")) {
      yield finding("attention", `The store ${store} has ${plural(deadLetters, "dead letter")}`, "/");
    }
    if (oldestAt !== null && Date.parse(at) - Date.parse(oldestAt) > BACKLOG_MS) {
      yield finding("unknown", `The store ${store} cannot pass on ${plural(pending, "message")}`, "/");
    }
  }
}
