import { isDeepStrictEqual } from "node:util";
import type { Action } from "../../../protocol/actions.ts";
import type { Automation } from "../../../protocol/automations.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import type { BoardContext } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { updatePolicy } from "../settings/settings.ts";
import { createMember } from "../tickets/members.ts";
import { checkSet } from "./check.ts";
import { resetIdleness } from "./idleness.ts";
import { applyToTicketsThere } from "./levels.ts";
import { noticeOnBudget } from "./notices.ts";
import { ensureSecret } from "./outside.ts";
import { isDormant, readSet, writeSet } from "./set.ts";
import { forgetTrigger } from "./states.ts";
import { resetTimer } from "./timers.ts";
import { forgetWaiters } from "./waiters.ts";

/** A board cannot see the others, so its object adds their slugs to the input. */
type WithBoards<Fields> = Fields & { boards?: string[] };

export function getAutomations(ctx: BoardContext): Reply<"getAutomations"> {
  const set = readSet(ctx);
  if (ctx.actor.role === "admin") return set;
  return {
    ...set,
    automations: set.automations.map((each) => ({ ...each, actions: each.actions.map(withoutSecrets) })),
  };
}

function withoutSecrets(action: Action): Action {
  const hidden = (values: Record<string, string>) => Object.fromEntries(Object.keys(values).map((key) => [key, "…"]));
  if (action.type === "httpRequest") {
    return {
      ...action,
      url: `${new URL(action.url).origin}/…`,
      headers: hidden(action.headers),
      body: action.body && "…",
    };
  }
  if (action.type === "executePowerShell") return { ...action, script: "…", arguments: [], env: hidden(action.env) };
  return "env" in action ? { ...action, env: hidden(action.env) } : action;
}

export function checkAutomations(ctx: BoardContext, input: WithBoards<Input<"checkAutomations">>) {
  const { minDescriptionLength = null, dailyBudgetUsd } = input;
  const checked = checkSet(ctx, input.automations, input.boards);
  if (dailyBudgetUsd !== undefined) checked.notices.push(noticeOnBudget(dailyBudgetUsd));
  return { ...checked, minDescriptionLength, revision: readSet(ctx).revision };
}

export function putAutomations(
  ctx: LedgerContext,
  input: WithBoards<Input<"putAutomations">>,
): Reply<"putAutomations"> {
  const before = readSet(ctx);
  if (input.ifRevision !== undefined && input.ifRevision !== before.revision) {
    throw refuse("stale-revision", `The automations are now at revision ${before.revision}. Read them again first.`);
  }
  const { createdMembers, notices, ...set } = checkAutomations(ctx, input);
  for (const name of createdMembers) createMember(ctx, { name, kind: "agent" });

  const { slug, dailyBudgetUsd: usd } = input;
  if (usd !== undefined) updatePolicy(ctx, { slug, dailyBudgetUsd: usd > 0 ? usd : null });

  const saved = writeSet(ctx, set);
  return { ...saved, createdMembers, notices: [...notices, ...takeEffect(ctx, before.automations, saved.automations)] };
}

/** An automation that has not changed goes on undisturbed: its schedule is neither dropped nor repeated. */
function takeEffect(ctx: LedgerContext, before: Automation[], after: Automation[]) {
  const old = new Map(before.map((automation) => [automation.id, automation]));
  const differsIn = (automation: Automation, field: keyof Automation) =>
    !isDeepStrictEqual(automation[field], old.get(automation.id)?.[field]);

  const removed = [...old.keys()].filter((id) => !after.some((automation) => automation.id === id));
  for (const id of removed) forgetTrigger(ctx, id);

  const rearmed = after.filter((automation) => differsIn(automation, "enabled") || differsIn(automation, "trigger"));
  for (const automation of rearmed) {
    resetTimer(ctx, automation);
    resetIdleness(ctx, automation);
    ensureSecret(ctx, automation);
  }

  const changed = after.filter((automation) => rearmed.includes(automation) || differsIn(automation, "conditions"));
  forgetWaiters(ctx, [...removed, ...changed.map(({ id }) => id)]);
  return applyToTicketsThere(ctx, isDormant(ctx) ? [] : changed.filter(({ enabled }) => enabled));
}
