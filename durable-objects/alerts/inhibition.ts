import { and, eq, isNotNull } from "drizzle-orm";
import type { Context } from "../runtime/context.ts";
import { prepared } from "../runtime/prepared.ts";
import { isOpen, rankOf } from "./queries.ts";
import { type AlertRow, alerts } from "./schema.ts";

const toldOutages = prepared((db) =>
  db
    .select()
    .from(alerts)
    .where(and(isOpen, eq(alerts.outage, true), isNotNull(alerts.toldSeverity))),
);

/** Only an outage that people have been told of hides anything, and never something worse than itself. */
export function outageBehind(ctx: Context, alert: AlertRow): AlertRow | undefined {
  // Of two outages of one site, the one that was told first must not be hidden by the other.
  if (alert.outage && alert.toldSeverity !== null) return undefined;

  return toldOutages(ctx)
    .all()
    .find(
      (outage) =>
        outage.site !== null && isAbout(alert, outage.site) && rankOf(outage.severity) >= rankOf(alert.severity),
    );
}

function isAbout(alert: AlertRow, site: string): boolean {
  if (alert.site !== null) return alert.site === site;
  const hosts: string[] = alert.title.toLowerCase().match(/[a-z0-9]+(?:[.:-][a-z0-9]+)+/g) ?? [];
  return hosts.includes(site);
}
