/**
 * A lease is a run's right to act. It is judged by the clock at each use, never by whether an alarm has fired, and the
 * fence exposes a holder from an earlier attempt. The price: a runner that is cut off for one lease loses its job.
 */

import { and, lte } from "drizzle-orm";
import type { Actor } from "../../../protocol/actors.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { type Refusal, refuse } from "../../../protocol/refusal.ts";
import { iso, SECOND } from "../../../protocol/time.ts";
import type { Chore } from "../../runtime/context.ts";
import { earliestOf } from "../../runtime/prepared.ts";
import type { FreshEvent } from "../context.ts";
import { getPolicy } from "../settings/settings.ts";
import { steeringSince } from "../tickets/comments.ts";
import { profileOf } from "../tickets/members.ts";
import { type LedgerContext, lineageOf } from "./context.ts";
import { endRun } from "./ending.ts";
import { storeLog } from "./logs.ts";
import { followUp } from "./outcome.ts";
import { findRun, liveRuns, requireJob, requireRun, runIsLive, updateRun } from "./queries.ts";
import { notePresence } from "./runners.ts";
import { type RunRow, runs } from "./schema.ts";

export const holdsLease = (run: RunRow, fence: number, now: number) =>
  run.fence === fence && run.state === "running" && now < run.expiresAt;

export function leaseLost(run: RunRow, fence: number): Refusal {
  const lost = (reason: string, detail: string) => refuse("lease-lost", detail, { reason });
  if (run.fence !== fence) return lost("stale-fence", `Run ${run.id} does not have the fence ${fence}.`);
  if (run.state === "cancelled") return lost("cancelled", `Run ${run.id} was stopped. ${run.summary}.`);
  if (run.state === "running" || run.state === "unknown") {
    return lost("expired", `The lease of run ${run.id} expired at ${iso(run.expiresAt)}.`);
  }
  return lost("completed", `Run ${run.id} has already reported the outcome "${run.state}".`);
}

function requireLease(ctx: LedgerContext, run: RunRow, fence: number): RunRow {
  if (!holdsLease(run, fence, ctx.now)) throw leaseLost(run, fence);
  return run;
}

/** An agent's token names only its run. This checks the lease, and has the agent act under its name and for its job. */
export function admitAgent(ctx: LedgerContext, { id, fence }: NonNullable<Actor["run"]>): void {
  const found = findRun(ctx, id);
  if (!found) throw refuse("unauthenticated", "This token's run does not exist.");
  const { jobId, ticketId, agent, startSeq } = requireLease(ctx, found, fence);
  ctx.actor = { ...ctx.actor, name: agent ?? ctx.actor.name, job: { id: jobId, ticketId, agent } };
  ctx.causeSeq = startSeq;
  ctx.lineage = lineageOf(requireJob(ctx, jobId));
}

/** Once `admitAgent` has let it in: who the agent is, for stores that cannot tell. */
export function checkLease(ctx: LedgerContext): Reply<"checkLease"> {
  const { name, job } = ctx.actor;
  return { name, job, boards: profileOf(ctx, name).boards, depth: ctx.lineage.depth };
}

/** Returns the changes for the run's row. */
export function storeProgress(ctx: LedgerContext, run: RunRow, input: Input<"renewRun">): Partial<RunRow> {
  const { sessionId, sandboxed, checkpoint, heardCommentId = 0, log = [] } = input;
  return {
    ...{ sessionId, sandboxed, checkpoint },
    heardCommentId: Math.max(run.heardCommentId, heardCommentId),
    ...storeLog(ctx, run, log),
  };
}

export function renewRun(ctx: LedgerContext, input: Input<"renewRun">): Reply<"renewRun"> {
  const held = requireLease(ctx, requireRun(ctx, input.id), input.fence);
  const { leaseSeconds } = getPolicy(ctx);
  const knownId = Math.max(held.heardCommentId, input.heardCommentId ?? held.sentCommentId);
  const messages = held.ticketId === null ? [] : steeringSince(ctx, held.ticketId, knownId);
  const run = updateRun(ctx, held, {
    ...storeProgress(ctx, held, input),
    expiresAt: ctx.now + leaseSeconds * SECOND,
    sentCommentId: messages.at(-1)?.id,
  });
  notePresence(ctx, run.runner);
  return { leaseSeconds, expiresAt: iso(run.expiresAt), messages };
}

/** The runner would get the comment with its next renewal anyway; this has it renew now. */
export function steerLiveRun(ctx: LedgerContext, { ticketId, actor, data }: FreshEvent<"comment.added">): void {
  if (actor.kind !== "person" || data.note) return;
  for (const run of liveRuns(ctx)) if (run.ticketId === ticketId) ctx.signals.push({ type: "renew", runId: run.id });
}

export const expireLeases: Chore<LedgerContext> = {
  dueAt: earliestOf(runs.expiresAt, runIsLive),

  run(ctx) {
    const expired = ctx.db
      .select()
      .from(runs)
      .where(and(runIsLive, lte(runs.expiresAt, ctx.now)));
    for (const run of expired.limit(100).all()) {
      const ended = endRun(ctx, run, { state: "unknown", reason: "lease-expired" });
      followUp(ctx, requireJob(ctx, run.jobId), ended);
    }
  },
};
