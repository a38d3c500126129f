/** Reports from credentials: kept to their board, and to a rate that still lets a first critical alert through. */
import { requireAccess, signalbox } from "../../protocol/actors.ts";
import type { Alert, OwnReport } from "../../protocol/alerts.ts";
import type { Input, Reply } from "../../protocol/operations.ts";
import { refuse } from "../../protocol/refusal.ts";
import { checkBoard } from "./boards.ts";
import type { AlertsContext } from "./context.ts";
import { findByKey } from "./queries.ts";
import { keyOf, report } from "./report.ts";
import { readSettings } from "./settings.ts";
import { showAlert } from "./views.ts";

/** Takes one report from the credential's allowance, or says how many seconds to wait for one. */
function secondsToWait(ctx: AlertsContext, told: OwnReport): number {
  const { actor, allowances, now } = ctx;
  const perMinute = readSettings(ctx).reportsPerMinute;
  if (perMinute === null || actor.credentialId === signalbox.credentialId) return 0;

  const seconds = allowances.take(actor.credentialId, perMinute, now);
  return seconds > 0 && isFirstCritical(ctx, told) ? 0 : seconds;
}

function isFirstCritical(ctx: AlertsContext, told: OwnReport): boolean {
  if (told.severity !== "critical" || told.resolved) return false;
  const known = findByKey(ctx, told.board ?? null, keyOf(told));
  return known?.severity !== "critical" || known.state === "resolved";
}

export function raiseAlert(ctx: AlertsContext, input: Input<"raiseAlert">): Alert {
  const board = input.board ?? ctx.actor.board;
  requireAccess(ctx.actor, board ?? null);
  checkBoard(ctx, "board", board);

  const told: OwnReport = { ...input, board, source: "api" };
  const retryAfterSeconds = secondsToWait(ctx, told);
  if (retryAfterSeconds > 0) {
    throw refuse("rate-limited", "This token has sent too many reports. A new critical alert is still accepted.", {
      retryAfterSeconds,
    });
  }
  const alert = report(ctx, told);
  if (!alert) throw refuse("not-found", `No alert has been raised as "${keyOf(told)}", so there is none to resolve.`);
  return showAlert(alert);
}

export function reportAlerts(ctx: AlertsContext, { reports }: Input<"reportAlerts">): Reply<"reportAlerts"> {
  const reply = { refused: 0, retryAfterSeconds: 0 };
  for (const each of reports) {
    const told = { ...each, board: ctx.actor.board ?? each.board };
    requireAccess(ctx.actor, told.board ?? null);
    const seconds = secondsToWait(ctx, told);
    if (seconds === 0) report(ctx, told);
    else Object.assign(reply, { refused: reply.refused + 1, retryAfterSeconds: seconds });
  }
  return reply;
}
