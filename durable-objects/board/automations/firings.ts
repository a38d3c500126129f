/**
 * A firing carries out an automation's actions in order. It goes as far as it can in the transaction that set it off,
 * and then is stored with what it waits for; so a restart finds it between two steps, and never inside one.
 */

import { and, eq, isNotNull, max, type SQL } from "drizzle-orm";
import type { Action } from "../../../protocol/actions.ts";
import { signalbox } from "../../../protocol/actors.ts";
import type { Firing, Step } from "../../../protocol/automations.ts";
import type { Cause } from "../../../protocol/jobs.ts";
import { limits } from "../../../protocol/limits.ts";
import { shorten } from "../../../protocol/words.ts";
import { rowsBy } from "../../runtime/prepared.ts";
import { highest } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { clearProblem, raiseProblem } from "../events/problems.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { findTicket } from "../tickets/read.ts";
import { perform } from "./actions/perform.ts";
import { type Result, skipped } from "./actions/scene.ts";
import { holdKey, raiseDepthBrake, runsAway } from "./depth.ts";
import { counts } from "./needs.ts";
import type { Call } from "./occasion.ts";
import { type FiringRow, firings } from "./schema.ts";
import { stepFailedKey } from "./states.ts";

export function fire(ctx: LedgerContext, { automation, ticketId, occasion }: Call): FiringRow {
  const { id: automationId, trigger, actions } = automation;
  const { kind, by, seq, lineage, commentId, mentioned, job } = occasion;
  const ticket = findTicket(ctx, ticketId);
  const eventText = occasion.text && shorten(occasion.text, limits.summaryChars);
  const cause: Cause = {
    ...{ kind, by, automationId, eventSeq: seq, ticketRevision: ticket?.revision ?? null, commentId },
    detail: commentId === undefined ? eventText : undefined,
    ...{ ...lineage, depth: lineage.depth + 1 },
  };
  const timeZone = trigger.type === "interval" ? trigger.timeZone : undefined;
  const facts = { eventText, mentioned, previousAssignee: ticket?.assignee, timeZone, job };
  const firing = ctx.db
    .insert(firings)
    .values({ automationId, ticketId, cause, actions, facts, state: "waiting", steps: [], createdAt: ctx.now })
    .returning()
    .get();
  dropIfEnded(ctx, firing.id - limits.firingsKept);

  if (!runsAway(ctx, cause)) return advance(ctx, firing);
  raiseDepthBrake(ctx, firing);
  return save(ctx, firing, { state: "held", waitKey: holdKey(ticketId) });
}

/** Carries out the actions that have no step yet. */
export function advance(board: LedgerContext, firing: FiringRow): FiringRow {
  const { automationId, cause, facts } = firing;
  const ctx: LedgerContext = {
    ...board,
    actor: { ...signalbox, kind: "automation", name: automationId, automationId, job: facts.job },
    causeSeq: cause.eventSeq,
    lineage: { depth: cause.depth, byPerson: cause.byPerson },
  };

  const steps = [...firing.steps];
  for (const action of firing.actions.slice(steps.length)) {
    const { waitKey, order, endsChain, ...step } = takeStep(ctx, firing, steps, action);
    steps.push({ type: action.type, ...step });
    if (endsChain) return end(ctx, { ...firing, steps }, "cancelled");
    if (waitKey) return save(ctx, firing, { state: "waiting", steps, cause, facts, waitKey, order });
  }
  return end(ctx, { ...firing, steps }, steps.some(({ state }) => state === "failed") ? "failed" : "succeeded");
}

function takeStep(ctx: LedgerContext, firing: FiringRow, before: Step[], action: Action): Result {
  const { id, ticketId, cause, facts } = firing;
  const ticket = findTicket(ctx, ticketId);
  if (ticketId !== null && !ticket) return { ...skipped("The ticket was deleted"), endsChain: true };
  const previous = before.findLast(counts);
  if (action.needsSuccess && previous && previous.state !== "succeeded")
    return skipped("The step before it did not succeed");
  return joinOthers(ctx, firing, perform(ctx, action, { ticket, cause, facts, stepKey: `${id}:${before.length}` }));
}

/** Eight comments make one job and one approval, and what follows should happen once too. */
function joinOthers(ctx: BoardContext, { id, automationId }: FiringRow, result: Result): Result {
  const { jobId, approvalId } = result;
  if ((jobId ?? approvalId) === undefined || !result.waitKey) return result;
  const other = firingsWaitingFor(ctx, result.waitKey).find(
    (each) => each.automationId === automationId && each.id !== id,
  );
  if (!other) return result;
  const what = jobId === undefined ? `Approval ${approvalId}` : `Job ${jobId}`;
  return { ...skipped(`${what} was already waiting, and takes this on`), jobId, approvalId, endsChain: true };
}

/** Gives the step that a firing waits at its outcome, and goes on. */
export function resume(ctx: LedgerContext, firing: FiringRow, { endsChain, ...outcome }: Result): FiringRow {
  const steps = firing.steps.map((step): Step => (step.state === "waiting" ? { ...step, ...outcome } : step));
  return endsChain ? end(ctx, { ...firing, steps }, "cancelled") : advance(ctx, { ...firing, steps });
}

export const isJobThatFellShort = ({ jobId, state }: Step) => jobId !== undefined && state !== "succeeded";

/** Takes an ended firing back to the step that waited for one job, to wait for another in its place. */
export function reopen(ctx: BoardContext, firing: FiringRow, oldJobId: number, jobId: number): void {
  const index = firing.steps.findIndex((step) => step.jobId === oldJobId);
  const retry = { state: "waiting", detail: `Job ${jobId} retries job ${oldJobId}`, jobId } as const;
  const steps = firing.steps.slice(0, index + 1).map((step, at) => (at === index ? { ...step, ...retry } : step));
  save(ctx, firing, { state: "waiting", steps, waitKey: `job:${jobId}`, endedAt: null });
}

export function end(ctx: BoardContext, firing: FiringRow, state: Firing["state"]): FiringRow {
  const { automationId, steps, cause } = firing;
  // A job that fails has had its own escalation.
  const failure = steps.find((step) => step.state === "failed" && step.jobId === undefined);
  if (failure) {
    const title = `The automation "${automationId}" failed at ${failure.type}`;
    raiseProblem(ctx, { key: stepFailedKey(automationId), severity: "warning", title, detail: failure.detail });
  }
  if (state === "succeeded") clearProblem(ctx, stepFailedKey(automationId));

  const mayBeRetried = firing.ticketId !== null && steps.some(isJobThatFellShort);
  const ended = save(ctx, firing, {
    state,
    steps,
    cause,
    ...(!mayBeRetried && { actions: [], facts: {} }),
    waitKey: null,
    order: null,
    endedAt: ctx.now,
  });
  if (firing.id <= highest(ctx.db, firings.id) - limits.firingsKept) dropIfEnded(ctx, firing.id);
  return ended;
}

function save({ db }: BoardContext, { id }: FiringRow, changes: Partial<FiringRow>): FiringRow {
  return db.update(firings).set(changes).where(eq(firings.id, id)).returning().get();
}

function dropIfEnded({ db }: BoardContext, id: number): void {
  db.delete(firings)
    .where(and(eq(firings.id, id), isNotNull(firings.endedAt)))
    .run();
}

export const firingsWhere = ({ db }: BoardContext, where: SQL | undefined, limit = -1) =>
  db.select().from(firings).where(where).limit(limit).all();

export const firingsWaitingFor = rowsBy(firings, firings.waitKey);

export const isUnderWay = (ctx: BoardContext, automationId: string) =>
  firingsWhere(ctx, and(eq(firings.automationId, automationId), isNotNull(firings.waitKey)), 1).length > 0;

export function lastSuccessAt({ db }: BoardContext, automationId: string, ticketId: number): number | null {
  const isOne = and(
    eq(firings.automationId, automationId),
    eq(firings.ticketId, ticketId),
    eq(firings.state, "succeeded"),
  );
  return (
    db
      .select({ at: max(firings.endedAt) })
      .from(firings)
      .where(isOne)
      .get()?.at ?? null
  );
}
