/** From an event to the automations that it sets off. */
import type { FreshEvent } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { judge, subjectOf } from "./conditions.ts";
import { callsAt } from "./edges.ts";
import { fire } from "./firings.ts";
import { callsAfter } from "./levels.ts";
import type { Call } from "./occasion.ts";
import { isOwnAct, lacksAgent } from "./relevance.ts";
import { enabledAutomations } from "./set.ts";

/** All are judged before any acts, so that each sees the event as it was, and then they act in the order of the set. */
export function setOff(ctx: LedgerContext, event: FreshEvent): void {
  const automations = enabledAutomations(ctx);
  const subject = subjectOf(ctx, event.ticketId);
  const atOnce = automations
    .flatMap((automation) => callsAt(ctx, automation, event))
    .filter((call) => fits(ctx, call, call.ticketId === null ? { ...subject, ticket: undefined } : subject));

  const calls = [...atOnce, ...callsAfter(ctx, automations, event)];
  calls.sort((one, other) => automations.indexOf(one.automation) - automations.indexOf(other.automation));
  for (const call of calls) fire(ctx, call);
}

export function fits(
  ctx: LedgerContext,
  { automation, ticketId, occasion }: Call,
  subject = subjectOf(ctx, ticketId),
): boolean {
  const { ticket } = subject;
  if (ticketId !== null && !ticket) return false;
  if (isOwnAct(automation, ticket, occasion) || lacksAgent(ctx, automation, ticket, occasion.mentioned)) return false;
  return automation.conditions.every((condition) => judge(ctx, condition, subject, occasion.text).holds);
}

export function fireIfFitting(ctx: LedgerContext, call: Call): boolean {
  const isFitting = fits(ctx, call);
  if (isFitting) fire(ctx, call);
  return isFitting;
}
