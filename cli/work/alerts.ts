import type { Alert } from "../../protocol/alerts.ts";
import type { Severity } from "../../protocol/boards.ts";
import { plural } from "../../protocol/words.ts";
import { apiAt, type Place } from "../credentials.ts";
import { show } from "../output.ts";
import { readAll } from "../pages.ts";
import { parseSeconds } from "../seconds.ts";
import { table } from "../table.ts";
import { oneLine } from "../terminal.ts";
import { coloured, facts, heading, paragraphs, relative, section } from "../words.ts";

export async function list(flags: Place & { all?: boolean; severity?: Severity; limit?: number }): Promise<void> {
  const api = apiAt(flags);
  const filters = { board: flags.board, severity: flags.severity, open: flags.all ? undefined : true };
  const items = await readAll((paging) => api.listAlerts({ ...filters, ...paging }), flags.limit);
  const words = table(items, {
    id: ({ id }) => id,
    severity: ({ severity }) => coloured(severity),
    state: ({ state }) => coloured(state),
    board: ({ board }) => board ?? "-",
    "last seen": ({ lastSeenAt }) => relative(lastSeenAt),
    title: ({ title, count }) => (count > 1 ? `${title} (${count} reports)` : title),
  });
  show({ items }, items.length > 0 ? words : flags.all ? "No alerts." : "No open alerts.");
}

export async function view(id: number, flags: Place): Promise<void> {
  const alert = await apiAt(flags).getAlert({ id });
  const summary = facts({
    State: coloured(alert.state),
    Severity: coloured(alert.severity),
    Board: alert.board,
    Seen: `${plural(alert.count, "time")}, first ${relative(alert.firstSeenAt)}, last ${relative(alert.lastSeenAt)}`,
    Decision: alert.decision.message,
    About: alert.url,
  });
  show(
    alert,
    paragraphs(
      `${heading(alert.title)}\n${summary}`,
      section("Details", alert.body),
      section("Diagnosis", alert.triage?.diagnosis ?? ""),
    ),
  );
}

const showState = (alert: Alert) => show(alert, oneLine(`Alert ${alert.id} is ${alert.state}: ${alert.title}`));

export const acknowledge = async (id: number, flags: Place) => showState(await apiAt(flags).acknowledgeAlert({ id }));
export const resolve = async (id: number, flags: Place) => showState(await apiAt(flags).resolveAlert({ id }));
export const snooze = async (id: number, flags: Place & { for: string }) =>
  showState(await apiAt(flags).snoozeAlert({ id, seconds: parseSeconds(flags.for, "--for") }));
