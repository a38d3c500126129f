/** What can befall a change, whichever forge, runner or person tells of it. */
import { eq } from "drizzle-orm";
import type { MergeResult } from "../../../protocol/evidence.ts";
import type { Push } from "../../../protocol/runs.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { clearProblem, raiseProblem } from "../events/problems.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { requireRun } from "../ledger/queries.ts";
import { addToTally, dailyTally } from "../ledger/tallies.ts";
import { tickets } from "../tickets/schema.ts";
import { forgeOf } from "./forges/forge.ts";
import { isUnmerged, unmergedOn, updateChange } from "./queries.ts";
import { type ChangeRow, changes } from "./schema.ts";

const MAX_RACES = 5;

export const stuckKey = ({ id }: ChangeRow) => `change-stuck:${id}`;

function setUnmerged({ db }: LedgerContext, ticketId: number, unmergedCommit: string | null): void {
  db.update(tickets).set({ unmergedCommit }).where(eq(tickets.id, ticketId)).run();
}

export function notePush(ctx: LedgerContext, { data }: FreshEvent<"run.ended">): void {
  const { ticketId, agent, change: push } = requireRun(ctx, data.runId);
  if (ticketId === null || agent === null || !push?.commits) return;
  const known = unmergedOn(ctx, ticketId);
  if (known?.head === push.commit) return;

  addToTally(ctx, dailyTally("pushes", ctx.now), { count: 1 });
  const change = known ?? open(ctx, ticketId, push);
  moveHead(ctx, updateChange(ctx, change, { authors: [...new Set([...change.authors, agent])] }), push.commit);
}

function open({ db, now }: LedgerContext, ticketId: number, { branch, commit }: Push): ChangeRow {
  return db
    .insert(changes)
    .values({ ticketId, state: "open", branch, head: commit, authors: [], createdAt: now })
    .returning()
    .get();
}

/** A person's merge was of the commit that they saw, so it goes with that. */
export function moveHead(ctx: LedgerContext, change: ChangeRow, head: string): void {
  const moved = updateChange(ctx, change, {
    ...{ head, state: "open", request: null, queuedAt: null, races: 0, setback: null, dueAt: null },
    ...{ needsRecheck: false, needsReview: false, isHandedOver: false },
  });
  setUnmerged(ctx, change.ticketId, head);
  clearProblem(ctx, stuckKey(change));
  appendEvent(ctx, "change.pushed", change.ticketId, { changeId: change.id, commit: head });
  forgeOf(ctx).publish(ctx, moved);
}

export function hearOfMerge(ctx: LedgerContext, change: ChangeRow, result: MergeResult): void {
  if (!isUnmerged(change)) return;
  if (result.kind === "merged") noteMerged(ctx, change, result.commit);
  else if (result.kind === "head-moved") moveHead(ctx, change, result.head);
  else if (result.kind === "refused") setBack(ctx, change, result.why);
  else if (change.races >= MAX_RACES) setBack(ctx, change, "The default branch keeps moving while the checks run");
  else {
    updateChange(ctx, change, { state: "open", needsRecheck: true, races: change.races + 1, isHandedOver: false });
    appendEvent(ctx, "change.updated", change.ticketId, { changeId: change.id });
  }
}

/** It leaves the line, and only a person puts it back. */
export function setBack(ctx: LedgerContext, change: ChangeRow, why: string): void {
  const { id, ticketId } = change;
  updateChange(ctx, change, {
    state: "open",
    setback: why,
    request: null,
    queuedAt: null,
    races: 0,
    isHandedOver: false,
  });
  appendEvent(ctx, "change.updated", ticketId, { changeId: id });
}

export function noteMerged(ctx: LedgerContext, change: ChangeRow, mergeCommit: string): void {
  end(ctx, change, { state: "merged", mergeCommit, mergedAt: ctx.now });
  addToTally(ctx, dailyTally("merges", ctx.now), { count: 1 });
  appendEvent(ctx, "change.merged", change.ticketId, { changeId: change.id, commit: mergeCommit });
}

export function noteClosed(ctx: LedgerContext, change: ChangeRow): void {
  end(ctx, change, { state: "closed", request: null });
  appendEvent(ctx, "change.closed", change.ticketId, { changeId: change.id });
}

function end(ctx: LedgerContext, change: ChangeRow, ending: Partial<ChangeRow>): void {
  updateChange(ctx, change, { setback: null, queuedAt: null, dueAt: null, endedAt: ctx.now, ...ending });
  setUnmerged(ctx, change.ticketId, null);
  clearProblem(ctx, stuckKey(change));
}

export function startRevert(ctx: LedgerContext, change: ChangeRow): ChangeRow {
  const reverting = updateChange(ctx, change, { state: "reverting", setback: null });
  appendEvent(ctx, "change.updated", change.ticketId, { changeId: change.id });
  forgeOf(ctx).revert(ctx, reverting);
  return reverting;
}

export function hearOfRevert(ctx: LedgerContext, change: ChangeRow, result: MergeResult): void {
  const { id: changeId, ticketId } = change;
  if (change.state !== "reverting") return;
  if (result.kind === "merged") {
    updateChange(ctx, change, { state: "reverted", revertCommit: result.commit, revertedAt: ctx.now });
    clearProblem(ctx, stuckKey(change));
    appendEvent(ctx, "change.reverted", ticketId, { changeId, commit: result.commit });
    return;
  }
  const detail = result.kind === "refused" ? result.why : "The default branch moved in the meantime. Try again.";
  updateChange(ctx, change, { state: "merged", setback: detail });
  appendEvent(ctx, "change.updated", ticketId, { changeId });
  raiseProblem(ctx, {
    key: stuckKey(change),
    severity: "critical",
    title: `#${ticketId} could not be reverted`,
    detail,
    ticketId,
  });
}

export function closeWithTicket(ctx: LedgerContext, { ticketId }: FreshEvent<"ticket.deleted">): void {
  const change = unmergedOn(ctx, ticketId);
  if (!change) return;
  noteClosed(ctx, change);
  forgeOf(ctx).close(ctx, change);
}
