/** A monitor has one alert, open for as long as it is down or unknown. Every change is saved through here. */
import { eq, getTableColumns, lte } from "drizzle-orm";
import type { OwnReport } from "../../protocol/alerts.ts";
import { HOUR } from "../../protocol/time.ts";
import { shorten } from "../../protocol/words.ts";
import type { Chore, Context } from "../runtime/context.ts";
import { post } from "../runtime/outbox.ts";
import { earliestOf, given, prepared } from "../runtime/prepared.ts";
import { findMonitors, readBoard } from "./queries.ts";
import { type MonitorRow, monitors } from "./schema.ts";

/** So that an alert which a person resolved comes back, if the monitor has not. */
const REPORT_AGAIN_MS = HOUR;

export const alertKeyOf = ({ id }: MonitorRow) => `monitor:${id}`;

const isInTrouble = ({ state }: MonitorRow) => state === "down" || state === "unknown";

const saving = prepared((db) => {
  const { id, ...columns } = getTableColumns(monitors);
  const values = Object.fromEntries(Object.keys(columns).map((name) => [name, given(name)]));
  return db
    .update(monitors)
    .set(values)
    .where(eq(id, given("id")));
});

/** Set `reportedAt` to null to have a trouble that goes on reported again. */
export function saveMonitor<Row extends MonitorRow>(
  ctx: Context,
  before: MonitorRow,
  after: Row,
  { isToldElsewhere = false } = {},
): Row {
  const hasChanged = after.state !== before.state;
  const saved = { ...after, since: hasChanged ? ctx.now : after.since };
  if (!isInTrouble(after)) {
    if (isInTrouble(before)) endTrouble(ctx, before, after.state === "paused" ? "Monitor paused" : undefined);
    saved.reportedAt = null;
  } else if (hasChanged || after.severity !== before.severity || after.reportedAt === null) {
    if (!isToldElsewhere) post(ctx, "reportAlerts", { reports: [describe(after, readBoard(ctx).slug)] });
    saved.reportedAt = ctx.now;
  }
  saving(ctx).run(saved);
  return saved;
}

/** `why` is for a trouble that ends without a recovery. */
export function endTrouble(ctx: Context, monitor: MonitorRow, why?: string): void {
  const alert = { board: readBoard(ctx).slug, key: alertKeyOf(monitor) };
  if (why) post(ctx, "callOffAlert", { ...alert, why });
  else post(ctx, "clearAlert", alert);
}

function describe(monitor: MonitorRow, board: string): OwnReport {
  const { id, name, severity, state, reason, watch, history } = monitor;
  const common = {
    source: "monitor",
    board,
    key: alertKeyOf(monitor),
    url: `/boards/${board}/monitors/${id}`,
  } as const;

  if (watch.kind === "heartbeat") {
    const output = history[0]?.result === "down" && history[0].detail?.slice(-1500).toWellFormed();
    const title = watch.isSelfTest ? "Self-test: a silent heartbeat was noticed" : `${name} is down`;
    return { ...common, severity, title, body: [reason, output].filter(Boolean).join("\n\n") };
  }
  const { host, pathname } = new URL(watch.url);
  const about = { ...common, site: host, body: `${shorten(host + pathname, 200)}: ${reason}` };
  if (state === "down") return { ...about, severity, title: `${name} is down`, outage: watch.siteIsDown };
  return { ...about, severity: severity === "info" ? "info" : "warning", title: `${name} cannot be checked` };
}

const oldestReport = earliestOf(monitors.reportedAt);

export const reportAgain: Chore<Context> = {
  dueAt(ctx) {
    const oldest = oldestReport(ctx);
    return oldest ? oldest + REPORT_AGAIN_MS : null;
  },

  run(ctx) {
    for (const monitor of findMonitors(ctx, lte(monitors.reportedAt, ctx.now - REPORT_AGAIN_MS))) {
      saveMonitor(ctx, monitor, { ...monitor, reportedAt: null });
    }
  },
};
