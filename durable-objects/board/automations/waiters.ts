import { isDeepStrictEqual } from "node:util";
import { and, eq } from "drizzle-orm";
import type { Automation } from "../../../protocol/automations.ts";
import { earliest } from "../../../protocol/time.ts";
import { rowsBy } from "../../runtime/prepared.ts";
import { isAmong } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { rankOf } from "../ledger/propose.ts";
import type { TicketRow } from "../tickets/schema.ts";
import type { Verdict } from "./conditions.ts";
import { type WaiterRow, waiters } from "./schema.ts";

export const gateOf = (automationId: string, whose: string) => `${automationId}\n${whose}`;

const sameAs = ({ ticketId, automationId }: WaiterRow) =>
  and(eq(waiters.ticketId, ticketId), eq(waiters.automationId, automationId));

export function callNext({ db, now }: BoardContext, gate: string): void {
  const first = db
    .select()
    .from(waiters)
    .where(eq(waiters.gate, gate))
    .orderBy(waiters.rank, waiters.position)
    .limit(1)
    .get();
  if (first) db.update(waiters).set({ dueAt: now }).where(sameAs(first)).run();
}

/** No waiter is needed when something holds the ticket back that only its own change can mend. */
function waiterFor(ticket: TicketRow, automationId: string, failing: Verdict[] = []): WaiterRow | undefined {
  if (failing.length === 0 || failing.some(({ turnsAt, counts }) => !turnsAt && counts === undefined)) return undefined;
  const whose = failing.find(({ counts }) => counts !== undefined)?.counts;
  return {
    ...{ ticketId: ticket.id, automationId, dueAt: earliest(failing.map(({ turnsAt }) => turnsAt)) },
    gate: whose === undefined ? null : gateOf(automationId, whose),
    ...{ rank: rankOf(ticket.priority), position: ticket.position },
  };
}

const byTicket = rowsBy(waiters, waiters.ticketId);

/** Brings a ticket's waiters in line with the conditions that fail for it, by automation. */
export function placeInLine(
  ctx: BoardContext,
  ticket: TicketRow,
  automations: Automation[],
  failing: Map<string, Verdict[]>,
): void {
  const stored = byTicket(ctx, ticket.id);
  for (const { id } of automations) {
    const before = stored.find(({ automationId }) => automationId === id);
    const after = waiterFor(ticket, id, failing.get(id));
    if (isDeepStrictEqual(before, after)) continue;

    if (before) ctx.db.delete(waiters).where(sameAs(before)).run();
    if (after) ctx.db.insert(waiters).values(after).run();
    const wasCalled = before?.dueAt != null && before.dueAt <= ctx.now;
    if (wasCalled && before.gate !== null && before.gate !== after?.gate) callNext(ctx, before.gate);
  }
}

export function forgetWaiters({ db }: BoardContext, automationIds: string[]): void {
  if (automationIds.length === 0) return;
  db.delete(waiters).where(isAmong(waiters.automationId, automationIds)).run();
}
