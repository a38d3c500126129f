/** The brake on automations and agents that keep setting each other off. */
import type { Cause } from "../../../protocol/jobs.ts";
import type { BoardContext } from "../context.ts";
import { raiseProblem } from "../events/problems.ts";
import { brakeProblem } from "../ledger/brakes.ts";
import { getPolicy } from "../settings/settings.ts";
import type { FiringRow } from "./schema.ts";

export const DEPTH_PROBLEM = brakeProblem("depth");
export const HELD = "held:";
export const holdKey = (ticketId: number | null) => `${HELD}${ticketId}`;

/** A chain that branches can grow huge while it is still shallow, and it grows inside one transaction. */
const MAX_KNOCK_ON_EVENTS = 1000;

export function runsAway(ctx: BoardContext, { depth }: Cause): boolean {
  if (depth > getPolicy(ctx).chainDepth) return true;
  return depth > 1 && ctx.events.filter(({ lineage }) => lineage.depth > 1).length > MAX_KNOCK_ON_EVENTS;
}

export function raiseDepthBrake(ctx: BoardContext, { automationId, ticketId, cause }: FiringRow): void {
  const where = ticketId === null ? "" : ` on ticket #${ticketId}`;
  raiseProblem(ctx, {
    key: DEPTH_PROBLEM,
    severity: "warning",
    title: "Automations keep setting each other off",
    detail: `"${automationId}" is held${where}, as number ${cause.depth} in a chain with no person in it. Release the brake to let it go on, or take over on the ticket.`,
    ticketId,
  });
}
