/**
 * Brakes stop work that succeeds and still gets nowhere. A braked job is not lost: it waits, names its brake, and goes
 * on when a person releases that. The brake on the depth of a chain belongs to the automations.
 */
import { and, eq } from "drizzle-orm";
import type { Wait } from "../../../protocol/jobs.ts";
import type { Input } from "../../../protocol/operations.ts";
import type { Policy } from "../../../protocol/policy.ts";
import { iso } from "../../../protocol/time.ts";
import { plural } from "../../../protocol/words.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { clearProblem, type NewProblem } from "../events/problems.ts";
import { columnWithRole } from "../tickets/columns.ts";
import { profileOf, requireMember } from "../tickets/members.ts";
import { findTicket, requireTicket } from "../tickets/read.ts";
import { dependencies, type TicketRow, tickets } from "../tickets/schema.ts";
import { rounded, startOfNextDay } from "./budget.ts";
import { isFree } from "./queries.ts";
import type { JobRow } from "./schema.ts";
import { addToTally, agentTally, BLOCKED_TALLY, capCount, clearTally, readTally, ticketTally } from "./tallies.ts";

/** How the keys of the brakes in this file begin. */
export const ledgerBrakes = ["blocked", "ticket-", "agent-"];
export const brakeProblem = (key: string) => `brake:${key}`;

interface Board {
  policy: Policy;
  blocked: number;
}

export interface Allowance {
  untouchedRuns: number;
  ticketLeftUsd: number;
  agentLeftUsd: number;
  /** Only looked into while the breaker asks. */
  unblocks: boolean;
}

export function loadAllowance(ctx: BoardContext, job: JobRow, ticket: TicketRow | undefined, board: Board): Allowance {
  const left = (budgetUsd: number | null, spentUsd: number) =>
    budgetUsd === null || board.policy.billing === "subscription" ? Infinity : rounded(budgetUsd - spentUsd);
  const onTicket = ticket && readTally(ctx, ticketTally(ticket.id));
  const byAgent = job.agent === null ? undefined : readTally(ctx, agentTally(job.agent, ctx.now));
  return {
    untouchedRuns: onTicket?.count ?? 0,
    ticketLeftUsd: onTicket ? left(board.policy.ticketBudgetUsd, onTicket.spentUsd) : Infinity,
    agentLeftUsd: byAgent ? left(profileOf(ctx, job.agent).dailyBudgetUsd, byAgent.spentUsd) : Infinity,
    unblocks: ticket !== undefined && reaches(board.blocked, board.policy.blockedToSlow) && unblocksOne(ctx, ticket),
  };
}

const reaches = (count: number, limit: number | null) => limit !== null && count >= limit;
const braked = (brake: string, message: string): Wait => ({ kind: "brake", brake, message });

export function whyBraked(job: JobRow, allowance: Allowance, { policy, blocked }: Board, now: number): Wait | null {
  const { untouchedRuns, ticketLeftUsd, agentLeftUsd, unblocks } = allowance;
  const ticket = `ticket-${job.ticketId}`;
  if (reaches(untouchedRuns, policy.runsPerTicket)) {
    return braked(ticket, `Ticket #${job.ticketId} has had ${plural(untouchedRuns, "run")} without a person's touch`);
  }
  if (ticketLeftUsd <= 0) {
    return braked(ticket, `Ticket #${job.ticketId} has used up its budget of $${policy.ticketBudgetUsd}`);
  }
  if (agentLeftUsd <= 0) {
    const wait = braked(`agent-${job.agent}`, `The agent ${job.agent} has nothing left of its budget for today`);
    return { ...wait, until: iso(startOfNextDay(now)) };
  }

  // A change that is under way is carried to its end.
  if (job.cause.byPerson || job.isRepair || job.cause.kind === "review") return null;
  const isSlowed = reaches(blocked, policy.blockedToSlow) && !unblocks;
  const slowed = `${blocked} tickets are blocked, so only people's requests and work that unblocks one may start`;
  return whyBreakerOpen(blocked, policy) ?? (isSlowed ? braked("blocked", slowed) : null);
}

export function whyBreakerOpen(blocked: number, { blockedToStop }: Policy): Wait | null {
  if (!reaches(blocked, blockedToStop)) return null;
  return braked("blocked", `${blocked} tickets are blocked, so only people's requests may start`);
}

/** It is blocked itself, or its parent is, or a ticket that depends on it. */
function unblocksOne(ctx: BoardContext, ticket: TicketRow): boolean {
  const blockedId = columnWithRole(ctx, "blocked").id;
  if (ticket.columnId === blockedId || findTicket(ctx, ticket.parentId)?.columnId === blockedId) return true;
  const dependent = ctx.db
    .select({ id: tickets.id })
    .from(dependencies)
    .crossJoin(tickets)
    .where(
      and(
        eq(dependencies.dependsOnId, ticket.id),
        eq(tickets.id, dependencies.ticketId),
        eq(tickets.columnId, blockedId),
      ),
    );
  return dependent.get() !== undefined;
}

export const countBlocked = (ctx: BoardContext) =>
  columnWithRole(ctx, "blocked").ticketCount - readTally(ctx, BLOCKED_TALLY).count;

export function describeBrake({ brake = "", message }: Wait, job?: JobRow): NewProblem {
  return {
    key: brakeProblem(brake),
    severity: "warning",
    title: message,
    detail: "A brake holds the work back. Look at what has been going on, and release the brake to let it continue.",
    ticketId: brake.startsWith("ticket-") ? job?.ticketId : null,
  };
}

export function releaseBrake(ctx: BoardContext, { key }: Input<"releaseBrake">): null {
  const [, kind, subject = ""] = /^(ticket|agent)-(.+)/.exec(key) ?? [];
  const ticketId = kind === "ticket" ? requireTicket(ctx, Number(subject)).id : null;
  if (ticketId !== null) clearTally(ctx, ticketTally(ticketId));
  if (kind === "agent") clearTally(ctx, agentTally(requireMember(ctx, subject).name, ctx.now));
  if (key === "blocked") addToTally(ctx, BLOCKED_TALLY, { count: countBlocked(ctx) });

  clearProblem(ctx, brakeProblem(key));
  appendEvent(ctx, "brake.released", ticketId, { key });
  return null;
}

/** For a run that spent no attempt. */
export function uncountRun(ctx: BoardContext, job: JobRow): void {
  if (job.ticketId !== null && !isFree(job)) addToTally(ctx, ticketTally(job.ticketId), { count: -1 });
}

export function forgiveRuns(ctx: BoardContext, { actor, ticketId }: FreshEvent): void {
  if (actor.kind === "person" && !actor.byMessage && ticketId !== null) capCount(ctx, ticketTally(ticketId), 0);
}

/** A release covers only as many Blocked tickets as there still are, so that the breaker can open again. */
export function followBlocked(ctx: BoardContext): void {
  capCount(ctx, BLOCKED_TALLY, columnWithRole(ctx, "blocked").ticketCount);
}
