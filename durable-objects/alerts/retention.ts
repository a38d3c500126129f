import { and, eq, isNull, lte } from "drizzle-orm";
import { DAY } from "../../protocol/time.ts";
import type { Context } from "../runtime/context.ts";
import { end } from "./lifecycle.ts";
import { openAlerts, saveAlert } from "./queries.ts";
import { alerts } from "./schema.ts";

const ENDED_ALERTS_KEPT_MS = 30 * DAY;

export function retireOldAlerts(ctx: Context): void {
  // Nobody resolves a note such as "Deployed", and such notes would use up the room for open alerts.
  const isNote = and(eq(alerts.source, "api"), eq(alerts.severity, "info"), isNull(alerts.toldSeverity));
  for (const alert of openAlerts(ctx, and(isNote, lte(alerts.lastSeenAt, ctx.now - DAY)))) {
    saveAlert(ctx, alert, end(ctx, alert, "source", "It has not been reported for a day"));
  }
  ctx.db
    .delete(alerts)
    .where(lte(alerts.resolvedAt, ctx.now - ENDED_ALERTS_KEPT_MS))
    .run();
}
