/**
 * Carries a change from its push to its merge. This is code and not an automation, so no edit of the automations can
 * remove a step. It keeps no plan: after every event it asks what the change needs next, so repeating it does no harm.
 */

import { and, eq, isNotNull, lte } from "drizzle-orm";
import { REVIEWER } from "../../../protocol/agent-names.ts";
import { limits } from "../../../protocol/limits.ts";
import { SECOND } from "../../../protocol/time.ts";
import { plural, shorten } from "../../../protocol/words.ts";
import type { Chore } from "../../runtime/context.ts";
import { earliestOf } from "../../runtime/prepared.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { clearProblem, problemKeys, raiseProblem } from "../events/problems.ts";
import { startOfNextDay } from "../ledger/budget.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { block, cancelJob } from "../ledger/ending.ts";
import { openJobsOn } from "../ledger/queries.ts";
import { getPolicy } from "../settings/settings.ts";
import { addComment } from "../tickets/comments.ts";
import { isAgent, profileOf } from "../tickets/members.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { circumstancesOf } from "./circumstances.ts";
import { forgeOf } from "./forges/forge.ts";
import { gate, obstaclesTo } from "./gate.ts";
import { proposeFor, proposeRepair } from "./jobs.ts";
import { stuckKey } from "./lifecycle.ts";
import { nextFor, type Objection } from "./next.ts";
import { aboutOf, changesIn, changesWhere, unmergedOn, updateChange } from "./queries.ts";
import { type ChangeRow, changes } from "./schema.ts";
import { endOverdueWatch } from "./watch.ts";

const isOpen = eq(changes.state, "open");
const isQueued = and(isOpen, isNotNull(changes.queuedAt));

export function driveChange(ctx: LedgerContext, event: FreshEvent): void {
  // What a job has brought is taken in at its `job.ended`, which may be still to come.
  const isEarly = ctx.events.some(
    ({ type, seq, ticketId }) => type === "job.ended" && ticketId === event.ticketId && seq > event.seq,
  );
  if (isEarly) return;
  const change = unmergedOn(ctx, event.ticketId);
  if (change) (change.state === "open" ? advance : withdrawIfUnwanted)(ctx, change);
  if (change || event.type.startsWith("change.")) mergeNext(ctx);
}

/** For what bears on every change, such as the policy or a halt. */
export function driveAll(ctx: LedgerContext): void {
  for (const change of changesIn(ctx, "open")) advance(ctx, change);
  for (const change of changesIn(ctx, "merging")) withdrawIfUnwanted(ctx, change);
  mergeNext(ctx);
}

/** A change moves on while its ticket is in Review. Anywhere else, an agent or a person has it in hand. */
function ticketAwaiting(ctx: LedgerContext, change: ChangeRow): TicketRow | undefined {
  const ticket = findTicket(ctx, change.ticketId);
  const role = ticket && roleOf(ctx, ticket);
  return role === "review" || (role === "done" && change.request) ? ticket : undefined;
}

/** A merge may wait long for a runner or a forge, and what has been decided since still counts. */
function withdrawIfUnwanted(ctx: LedgerContext, change: ChangeRow): void {
  const isChecked = !change.needsRecheck || change.request?.passed.includes("checks");
  const isWanted = ticketAwaiting(ctx, change) && (change.request || getPolicy(ctx).autoMerge) && isChecked;
  if (isWanted || openJobsOn(ctx, change.ticketId).some((job) => job.kind === "merge" && job.state === "running"))
    return;
  updateChange(ctx, change, { state: "open" });
  appendEvent(ctx, "change.updated", change.ticketId, { changeId: change.id });
}

function advance(ctx: LedgerContext, change: ChangeRow): void {
  const ticket = ticketAwaiting(ctx, change);
  if (!ticket) {
    if (change.request || change.queuedAt || change.dueAt)
      updateChange(ctx, change, { request: null, queuedAt: null, dueAt: null });
    return;
  }
  if (openJobsOn(ctx, ticket.id).length > 0) return;

  const next = nextFor(change, circumstancesOf(ctx, change));
  if (next.step !== "wait" && change.dueAt !== null) updateChange(ctx, change, { dueAt: null });
  if (next.step !== "wait" && next.step !== "repair" && !change.setback) clearProblem(ctx, stuckKey(change));

  if (next.step === "wait") keepWaiting(ctx, change, next.what);
  if (next.step === "check") proposeFor(ctx, change, "check", { kind: "check", ticket });
  if (next.step === "review") proposeFor(ctx, change, "review", { kind: "agent", agent: REVIEWER, ticket });
  if (next.step === "repair") repair(ctx, change, ticket, next.objection);
  if (next.step === "merge") offer(ctx, change);
}

function keepWaiting(ctx: LedgerContext, change: ChangeRow, what: string): void {
  if (problemKeys(ctx, stuckKey(change)).includes(stuckKey(change))) return;
  if (change.dueAt === null) updateChange(ctx, change, { dueAt: ctx.now + getPolicy(ctx).stuckSeconds * SECOND });
  else if (change.dueAt <= ctx.now) {
    const detail = change.pull?.error ?? "It goes on by itself when that arrives. A person can also merge it without.";
    reportStuck(ctx, change, `#${change.ticketId} is still waiting for ${what}`, detail);
  }
}

function repair(ctx: LedgerContext, change: ChangeRow, ticket: TicketRow, { task, detail }: Objection): void {
  const { assignee, id } = ticket;
  const rested = updateChange(ctx, change, { request: null, queuedAt: null });
  if (!isAgent(ctx, assignee) || profileOf(ctx, assignee).access !== "write") {
    handOver(ctx, rested, "needs repair");
  } else if (change.repairs < getPolicy(ctx).maxRepairs) {
    updateChange(ctx, change, { repairs: change.repairs + 1 });
    proposeRepair(ctx, ticket, task, detail);
  } else if (!change.isHandedOver) {
    const title = `Ticket #${id} is blocked after ${plural(change.repairs, "repair")}`;
    const why = `${title}. Comment to have the agent go on, or merge the change with a reason. What is still open:\n\n${detail}`;
    block(ctx, ticket);
    clearProblem(ctx, stuckKey(change));
    addComment(ctx, id, shorten(why, limits.commentChars), true);
    giveUp(ctx, rested, title, why);
  }
}

function reportStuck(ctx: LedgerContext, change: ChangeRow, title: string, detail: string): void {
  updateChange(ctx, change, { dueAt: null });
  raiseProblem(ctx, { key: stuckKey(change), severity: "warning", title, detail, ticketId: change.ticketId });
}

function giveUp(ctx: LedgerContext, change: ChangeRow, title: string, detail: string): void {
  reportStuck(ctx, updateChange(ctx, change, { isHandedOver: true }), title, detail);
}

/** All has been done that can be. If it will not merge by itself, it is a person's now. */
function offer(ctx: LedgerContext, change: ChangeRow): void {
  const circumstances = circumstancesOf(ctx, change);
  const obstacles = obstaclesTo(change, gate(change, circumstances));
  const isWanted = change.request !== null || circumstances.policy.autoMerge;
  if (isWanted && obstacles.some(({ kind }) => kind === "merges-per-day")) {
    updateChange(ctx, change, { dueAt: startOfNextDay(ctx.now) });
  }
  if (isWanted && obstacles.every(({ passedBy }) => passedBy === "time")) return;
  if (change.setback === null) {
    handOver(
      ctx,
      change,
      obstacles.some(({ passedBy }) => passedBy === "reason") ? "is ready for review" : "is ready to merge",
    );
  } else {
    giveUp(ctx, change, `#${change.ticketId} was not merged`, change.setback);
  }
}

function handOver(ctx: LedgerContext, change: ChangeRow, news: string): void {
  if (change.isHandedOver) return;
  updateChange(ctx, change, { isHandedOver: true });
  appendEvent(ctx, "change.ready", change.ticketId, { changeId: change.id, news });
}

/** One merge at a time. The first in line keeps its place while it is checked against a default branch that has moved. */
function mergeNext(ctx: LedgerContext): void {
  if (changesIn(ctx, "merging").length + changesIn(ctx, "reverting").length > 0) return;
  const { autoMerge } = getPolicy(ctx);
  const wanted = changesWhere(ctx, autoMerge ? isOpen : isQueued);
  const placeOf = ({ queuedAt }: ChangeRow) => queuedAt ?? Number.MAX_SAFE_INTEGER;

  for (const change of wanted.sort((one, other) => placeOf(one) - placeOf(other) || one.id - other.id)) {
    const ticket = ticketAwaiting(ctx, change);
    if (!ticket || !(autoMerge || change.request)) continue;
    const jobs = openJobsOn(ctx, ticket.id);
    if (obstaclesTo(change, gate(change, circumstancesOf(ctx, change))).length === 0) {
      for (const job of jobs) cancelJob(ctx, job, "The change is being merged");
      const merging = updateChange(ctx, change, {
        state: "merging",
        queuedAt: change.queuedAt ?? ctx.now,
        dueAt: null,
      });
      appendEvent(ctx, "change.updated", ticket.id, { changeId: change.id });
      forgeOf(ctx).merge(ctx, merging, ticket);
      return;
    }
    if (change.queuedAt !== null && jobs.some((job) => aboutOf(job)?.task === "check")) return;
  }
}

export const reviewDueChanges: Chore<LedgerContext> = {
  dueAt: earliestOf(changes.dueAt, isNotNull(changes.dueAt)),

  run(ctx) {
    for (const change of changesWhere(ctx, lte(changes.dueAt, ctx.now), 50)) {
      updateChange(ctx, change, { dueAt: null });
      if (change.state === "open") advance(ctx, change);
      else endOverdueWatch(ctx, change);
    }
    mergeNext(ctx);
  },
};
