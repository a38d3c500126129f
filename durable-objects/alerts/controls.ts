/** What a person can do about an alert. */
import { eq } from "drizzle-orm";
import { requireAccess } from "../../protocol/actors.ts";
import type { Alert } from "../../protocol/alerts.ts";
import { authorOf } from "../../protocol/calls.ts";
import type { Input } from "../../protocol/operations.ts";
import { refuse } from "../../protocol/refusal.ts";
import { SECOND } from "../../protocol/time.ts";
import type { Context } from "../runtime/context.ts";
import { dropBoard } from "./boards.ts";
import { callOff, end, review } from "./lifecycle.ts";
import { findByKey, openAlerts, requireAlert, saveAlert } from "./queries.ts";
import { type AlertRow, alerts, silences } from "./schema.ts";
import { dropRulesFor } from "./settings.ts";
import { showAlert } from "./views.ts";

/** To be asked to triage an alert is to read it, and no more. */
function requireOwnAlert(ctx: Context, id: number): AlertRow {
  const alert = requireAlert(ctx, id);
  requireAccess(ctx.actor, alert.board);
  return alert;
}

function change(ctx: Context, id: number, changes: Partial<AlertRow>): Alert {
  const alert = requireOwnAlert(ctx, id);
  if (alert.state === "resolved") throw refuse("conflict", `Alert ${id} has already ended.`);
  return showAlert(saveAlert(ctx, alert, review(ctx, { ...alert, ...changes }, 0)));
}

export const acknowledgeAlert = (ctx: Context, { id }: Input<"acknowledgeAlert">) =>
  change(ctx, id, { acknowledgedBy: authorOf(ctx.actor), snoozedUntil: null });

export function snoozeAlert(ctx: Context, { id, seconds }: Input<"snoozeAlert">): Alert {
  const until = ctx.now + seconds * SECOND;
  return change(ctx, id, { acknowledgedBy: null, snoozedUntil: until, remindAt: until });
}

export function resolveAlert(ctx: Context, { id }: Input<"resolveAlert">): Alert {
  const alert = requireOwnAlert(ctx, id);
  if (alert.state === "resolved") return showAlert(alert);
  return showAlert(saveAlert(ctx, alert, end(ctx, alert, "person", `Resolved by ${ctx.actor.name}`)));
}

export function forgetBoard(ctx: Context, { slug }: Input<"forgetBoard">): null {
  dropBoard(ctx, slug);
  ctx.db.delete(silences).where(eq(silences.board, slug)).run();
  dropRulesFor(ctx, slug);
  for (const alert of openAlerts(ctx, eq(alerts.board, slug))) {
    saveAlert(ctx, alert, end(ctx, alert, "person", "Its board was deleted"));
  }
  return null;
}

export function callOffAlert(ctx: Context, { board, key, why }: Input<"callOffAlert">): null {
  const alert = findByKey(ctx, board, key);
  if (alert && alert.state !== "resolved") saveAlert(ctx, alert, callOff(ctx, alert, why));
  return null;
}
