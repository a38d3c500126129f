/** From what the stores said to one answer. It is "ok" only when everything could be seen and someone could be told. */
import type { Alert } from "../../protocol/alerts.ts";
import type { Monitor } from "../../protocol/monitors.ts";
import { type BoardStatus, type Finding, Health, type Status, type WorkStatus } from "../../protocol/status.ts";
import { MINUTE } from "../../protocol/time.ts";
import { plural } from "../../protocol/words.ts";

export type Facts = Omit<Status, "health" | "headline" | "findings" | "inbox">;

/** What tells one occurrence of a finding from the next, for those who remember findings. */
interface Identity {
  kind: string;
  board: string | null;
  occurrence: (string | number | null)[];
  since: string | null;
}
export type Trouble = Finding & Identity;

export const NO_RUNNER = "waiting:no-runner";

/** Messages pass through an outbox all the time. Only one that stays is a backlog. */
const BACKLOG_MS = 2 * MINUTE;

export function judge(facts: Facts, silentStores: string[]): Pick<Status, "health" | "headline" | "findings"> {
  const findings = [
    ...silentStores.map((store) => finding("unknown", `The store ${store} did not answer`, "/")),
    ...findTroubles(facts).map(({ health, message, path, alertId }): Finding => ({ health, message, path, alertId })),
  ].sort(worstFirst);

  const [worst] = findings;
  if (!worst) return { health: "ok", headline: "Everything is all right", findings };
  const listed = facts.alerting?.alerts.filter(({ state, severity }) => state === "firing" && severity !== "info");
  const unlisted = (facts.alerting?.unansweredAlerts ?? 0) - (listed?.length ?? 0);
  const headline = findings.length === 1 ? worst.message : plural(findings.length + unlisted, "problem");
  return { health: worst.health, headline, findings };
}

const worstFirst = (one: Finding, other: Finding) =>
  Health.options.indexOf(other.health) - Health.options.indexOf(one.health);

export function findTroubles(facts: Facts): Trouble[] {
  const alerts = facts.alerting?.alerts.filter(({ severity }) => severity !== "info") ?? [];
  return [
    ...alerts.map(ofAlert),
    ...facts.boards.flatMap((board) => [...ofBoard(board, alerts)]),
    ...ofSignalbox(facts, alerts),
  ].sort(worstFirst);
}

function identity(
  kind: string,
  board: string | null,
  since: string | null,
  ...which: Identity["occurrence"]
): Identity {
  return { kind, board, since, occurrence: [since, ...which] };
}

const finding = (health: Health, message: string, path: string): Finding => ({ health, message, path });

/** An acknowledged outage is still an outage. */
function ofAlert({ id, board, severity, title, firstSeenAt }: Alert): Trouble {
  const health = severity === "critical" ? "down" : "attention";
  return {
    ...finding(health, title, `/alerts/${id}`),
    alertId: id,
    ...identity("alert", board, firstSeenAt, id, severity),
  };
}

export function stranded({ slug, name }: BoardStatus, { runners }: WorkStatus): Trouble {
  const offline = runners.filter(({ state }) => state === "offline");
  const lastSeenAt =
    offline
      .map((runner) => runner.lastSeenAt)
      .sort()
      .at(-1) ?? null;
  const message = `${name} has work waiting and no runner online`;
  return { ...finding("attention", message, `/boards/${slug}/runners`), ...identity("no-runner", slug, lastSeenAt) };
}

function* ofBoard(board: BoardStatus, alerts: Alert[]): Generator<Trouble> {
  const { slug, name, work, monitors } = board;
  for (const monitor of monitors ?? []) {
    const path = `/boards/${slug}/monitors/${monitor.id}`;
    const health = healthOf(monitor);
    const isSaid = alerts.some(({ url }) => url === path) && health !== "unknown";
    if (health === "ok" || isSaid) continue;
    const message = `${monitor.name} is ${monitor.state}`;
    yield { ...finding(health, message, path), ...identity("monitor", slug, monitor.since, monitor.id) };
  }
  if (!work) return;

  const halt = work.halts.find(({ source }) => source === "person");
  if (halt) {
    const message = `${name} is halted: ${halt.reason}`;
    yield { ...finding("attention", message, `/boards/${slug}`), ...identity("halt", slug, halt.since) };
  }

  const isStranded = work.jobs.ready > 0 && !work.runners.some(({ state }) => state === "online");
  if (isStranded && !alerts.some(({ board, key }) => board === slug && key === NO_RUNNER)) yield stranded(board, work);
}

function healthOf({ state, severity }: Monitor): Health {
  if (state === "down") return severity === "critical" ? "down" : "attention";
  return state === "unknown" ? "unknown" : "ok";
}

function* ofSignalbox({ at, halt, alerting, backlogs }: Facts, alerts: Alert[]): Generator<Trouble> {
  const isAlerted = (key: string) => alerts.some((alert) => alert.source === "signalbox" && alert.key === key);

  if (halt) {
    yield {
      ...finding("attention", `The workspace is halted: ${halt.reason}`, "/"),
      ...identity("halt", null, halt.since),
    };
  }
  if (alerting?.workingChannels === 0) {
    const message = "Nobody would be told of a problem: no working channel would carry it";
    yield { ...finding("attention", message, "/alerts/channels"), ...identity("no-channel", null, null) };
  }
  if (alerting?.sweepOverdue && !isAlerted("sweep-stopped")) {
    const message = "The cron sweep has stopped, so nothing checks that Signalbox itself works";
    yield { ...finding("unknown", message, "/"), ...identity("sweep", null, alerting.lastSweepAt) };
  }
  for (const { store, pending, oldestAt, deadLetters } of backlogs) {
    if (deadLetters > 0 && !isAlerted("dead-letters")) {
      const message = `The store ${store} has ${plural(deadLetters, "dead letter")}`;
      yield { ...finding("attention", message, "/"), ...identity("dead-letters", null, null, store) };
    }
    if (oldestAt !== null && Date.parse(at) - Date.parse(oldestAt) > BACKLOG_MS) {
      const message = `The store ${store} cannot pass on ${plural(pending, "message")}`;
      yield { ...finding("unknown", message, "/"), ...identity("backlog", null, oldestAt, store) };
    }
  }
}
