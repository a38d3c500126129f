/** Triggers that come from outside the board: a webhook, an alert, a person's button. */

import type { Automation, Firing } from "../../../protocol/automations.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { newWebhookSecret } from "../../runtime/webhooks.ts";
import type { BoardContext } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { requireTicket } from "../tickets/read.ts";
import { admits } from "./conditions.ts";
import { fireIfFitting } from "./engine.ts";
import { fire } from "./firings.ts";
import { callFor, isAboutTickets } from "./occasion.ts";
import { enabledAutomations, isDormant, requireAutomation } from "./set.ts";
import { readState, writeState } from "./states.ts";
import { showFiring } from "./views.ts";

export function fireAutomation(ctx: LedgerContext, { id, ticketId }: Input<"fireAutomation">): Firing {
  const automation = requireAutomation(ctx, id);
  if (ticketId === undefined && isAboutTickets(automation.trigger)) {
    throw refuseField("ticketId", `"${id}" works on a ticket. Say which`);
  }
  const ticket = ticketId === undefined ? undefined : requireTicket(ctx, ticketId);
  return showFiring(fire(ctx, { ...callFor(ctx, automation, "by-hand"), ticketId: ticket?.id ?? null }));
}

export function hearOfAlert(ctx: LedgerContext, { severity, title, body }: Input<"hearOfAlert">): null {
  for (const automation of enabledAutomations(ctx)) {
    if (automation.trigger.type !== "alert" || !admits(automation.trigger.severities, severity)) continue;
    fireIfFitting(ctx, callFor(ctx, automation, "alert", `${title}\n\n${body}`.trim()));
  }
  return null;
}

export function hearOfWebhook(ctx: LedgerContext, { id, payload }: Input<"hearOfWebhook">): Reply<"hearOfWebhook"> {
  const automation = requireWebhook(ctx, id);
  const isListening = automation.enabled && !isDormant(ctx);
  return { fired: isListening && fireIfFitting(ctx, callFor(ctx, automation, "webhook", payload)) };
}

function requireWebhook(ctx: BoardContext, id: string): Automation {
  const automation = requireAutomation(ctx, id);
  if (automation.trigger.type !== "webhook") throw refuse("not-found", `The trigger of "${id}" is not a webhook.`);
  return automation;
}

export function getWebhook(ctx: BoardContext, { slug, id }: Input<"getWebhook">): Reply<"getWebhook"> {
  const secret = readState(ctx, requireWebhook(ctx, id).id).secret ?? "";
  return { url: `${ctx.actor.origin ?? ""}/api/v1/hooks/${slug}/${encodeURIComponent(id)}`, secret };
}

export function setWebhookSecret(ctx: BoardContext, input: Input<"setWebhookSecret">): Reply<"setWebhookSecret"> {
  writeState(ctx, requireWebhook(ctx, input.id).id, { secret: input.secret ?? newWebhookSecret(ctx) });
  return getWebhook(ctx, input);
}

export function ensureSecret(ctx: BoardContext, { id, trigger }: Automation): void {
  if (trigger.type === "webhook" && !readState(ctx, id).secret) writeState(ctx, id, { secret: newWebhookSecret(ctx) });
}
