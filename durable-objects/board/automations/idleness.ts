import type { Automation } from "../../../protocol/automations.ts";
import type { TriggerOf } from "../../../protocol/triggers.ts";
import type { BoardContext } from "../context.ts";
import { allColumns } from "../tickets/columns.ts";
import { lists } from "./conditions.ts";
import { readState, writeState } from "./states.ts";

/** Notes whether the board is idle, and says whether that is new. */
export function becomesIdle(ctx: BoardContext, automationId: string, { idleColumns }: TriggerOf<"boardIdle">): boolean {
  const isIdle = allColumns(ctx).every(({ name, ticketCount }) => ticketCount === 0 || lists(idleColumns, name));
  if (isIdle === readState(ctx, automationId).isIdle) return false;
  writeState(ctx, automationId, { isIdle });
  return isIdle;
}

/** A board that is idle when the automation is saved has not become so. */
export function resetIdleness(ctx: BoardContext, { id, trigger }: Automation): void {
  if (trigger.type === "boardIdle") becomesIdle(ctx, id, trigger);
}
