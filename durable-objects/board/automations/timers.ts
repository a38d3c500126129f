/** Each timer is one deadline. However many of its times were missed, it fires once, and goes on from now. */

import { isNotNull, lte } from "drizzle-orm";
import type { Automation } from "../../../protocol/automations.ts";
import { MINUTE, SECOND } from "../../../protocol/time.ts";
import type { Trigger } from "../../../protocol/triggers.ts";
import type { Chore } from "../../runtime/context.ts";
import { nextTimes } from "../../runtime/cron.ts";
import { earliestOf } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { fireIfFitting } from "./engine.ts";
import { isUnderWay } from "./firings.ts";
import { callFor } from "./occasion.ts";
import { triggerStates } from "./schema.ts";
import { enabledAutomations, isDormant, readSet } from "./set.ts";
import { readState, writeState } from "./states.ts";

function nextTime(trigger: Trigger, now: number, lastDueAt = now): number | null {
  if (trigger.type === "agentInactivity") return now + Math.ceil(trigger.minutesIdle * MINUTE);
  if (trigger.type !== "interval") return null;
  if (trigger.cron) return nextTimes({ ...trigger, cron: trigger.cron }, now, 1)[0] ?? null;
  const onTheBeat = lastDueAt + trigger.seconds * SECOND;
  return onTheBeat > now ? onTheBeat : now + trigger.seconds * SECOND;
}

export function resetTimer(ctx: BoardContext, { id, enabled, trigger }: Automation): void {
  const dueAt = enabled && !isDormant(ctx) ? nextTime(trigger, ctx.now) : null;
  if (dueAt !== readState(ctx, id).dueAt) writeState(ctx, id, { dueAt });
}

export function noteActivity(ctx: BoardContext, { data }: { data: { agent: string | null } }): void {
  if (data.agent === null) return;
  for (const automation of enabledAutomations(ctx)) {
    if (automation.trigger.type === "agentInactivity") resetTimer(ctx, automation);
  }
}

export const fireTimers: Chore<LedgerContext> = {
  dueAt: earliestOf(triggerStates.dueAt, isNotNull(triggerStates.dueAt)),

  run(ctx) {
    const due = ctx.db.select().from(triggerStates).where(lte(triggerStates.dueAt, ctx.now)).all();
    const dueAts = new Map(due.map(({ automationId, dueAt }) => [automationId, dueAt ?? ctx.now]));
    for (const automation of readSet(ctx).automations.filter(({ id }) => dueAts.has(id))) {
      const { id, trigger } = automation;
      writeState(ctx, id, { dueAt: nextTime(trigger, ctx.now, dueAts.get(id)) });
      if (!isUnderWay(ctx, id))
        fireIfFitting(ctx, callFor(ctx, automation, trigger.type === "interval" ? "schedule" : "idle"));
    }
  },
};
