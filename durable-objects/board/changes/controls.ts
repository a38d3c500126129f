/** What a person can do about a change. No agent can reach any of it. */
import { authorOf } from "../../../protocol/calls.ts";
import type { Change, ChangeState } from "../../../protocol/changes.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { cancelJob } from "../ledger/ending.ts";
import { openJobsOn } from "../ledger/queries.ts";
import { requireTicket, roleOf } from "../tickets/read.ts";
import { moveToRole } from "../tickets/write.ts";
import { circumstancesOf } from "./circumstances.ts";
import { forgeOf } from "./forges/forge.ts";
import { gate } from "./gate.ts";
import { noteClosed, startRevert } from "./lifecycle.ts";
import { awaitPreview } from "./previews/previews.ts";
import { aboutOf, allUnmerged, requireChange, updateChange } from "./queries.ts";
import type { ChangeRow } from "./schema.ts";
import { showChange } from "./views.ts";

function requireIn(ctx: LedgerContext, id: number, state: ChangeState): ChangeRow {
  const change = requireChange(ctx, id);
  if (change.state !== state) throw refuse("conflict", `Change ${id} is ${change.state}, and this needs it ${state}.`);
  return change;
}

export function mergeChange(ctx: LedgerContext, { id, commit, reason }: Input<"mergeChange">): Change {
  const change = requireIn(ctx, id, "open");
  if (commit !== change.head)
    throw refuse("conflict", `Change ${id} has moved on to ${change.head}. Look at it again.`);

  const unmet = gate(change, circumstancesOf(ctx, change)).filter(({ met }) => !met);
  const listed = (passedBy: string) =>
    unmet
      .filter((each) => each.passedBy === passedBy)
      .map(({ message }) => `${message}.`)
      .join(" ");
  if (listed("nothing")) throw refuse("conflict", listed("nothing"));
  if (listed("reason") && !reason) throw refuseField("reason", `Is needed to merge all the same. ${listed("reason")}`);

  for (const job of openJobsOn(ctx, change.ticketId)) {
    if (job.cause.kind === "repair") cancelJob(ctx, job, `${ctx.actor.name} merges the change as it is`);
  }
  const ticket = requireTicket(ctx, change.ticketId);
  if (roleOf(ctx, ticket) !== "done") {
    if (circumstancesOf(ctx, change).busyWithJob && roleOf(ctx, ticket) !== "review") {
      throw refuse("conflict", `An agent is working on ticket #${ticket.id}. Wait for it, or stop it.`);
    }
    moveToRole(ctx, ticket, "review");
  }

  const excused = unmet.filter(({ passedBy }) => passedBy === "reason");
  const passed = excused.map(({ kind }) => kind);
  const request = {
    by: authorOf(ctx.actor),
    reason: reason ?? null,
    passed,
    accepted: excused.map(({ message }) => message),
  };
  appendEvent(ctx, "change.requested", ticket.id, { changeId: id, commit, reason: request.reason, passed });
  return showChange(
    ctx,
    updateChange(ctx, change, { request, queuedAt: change.queuedAt ?? ctx.now, setback: null, isHandedOver: false }),
  );
}

export function recheckChange(ctx: LedgerContext, { id }: Input<"recheckChange">): Change {
  const change = requireIn(ctx, id, "open");
  const ticket = requireTicket(ctx, change.ticketId);
  if (openJobsOn(ctx, ticket.id).length > 0)
    throw refuse("conflict", `Ticket #${ticket.id} has a job. Wait for it, or stop it.`);
  moveToRole(ctx, ticket, "review");
  awaitPreview(ctx, change);
  appendEvent(ctx, "change.updated", ticket.id, { changeId: id });
  return showChange(
    ctx,
    updateChange(ctx, change, { needsRecheck: true, needsReview: true, setback: null, isHandedOver: false }),
  );
}

export function closeChange(ctx: LedgerContext, { id }: Input<"closeChange">): Change {
  const change = requireIn(ctx, id, "open");
  if (circumstancesOf(ctx, change).busyWithJob)
    throw refuse("conflict", `An agent is working on ticket #${change.ticketId}. Stop it first.`);
  noteClosed(ctx, change);
  forgeOf(ctx).close(ctx, change);
  return showChange(ctx, requireChange(ctx, id));
}

/** Only a merged change can be reverted, and a revert is no change, so a revert is never reverted. */
export const revertChange = (ctx: LedgerContext, { id }: Input<"revertChange">) =>
  showChange(ctx, startRevert(ctx, requireIn(ctx, id, "merged")));

/** Which paths are protected is part of what the runner looks for. */
export function followProtection(ctx: LedgerContext, { data }: FreshEvent<"board.changed">): void {
  if (!data.fields?.includes("protectedPaths")) return;
  for (const change of allUnmerged(ctx)) {
    updateChange(ctx, change, { needsRecheck: true });
    const checking = openJobsOn(ctx, change.ticketId).filter(
      (job) => job.state === "running" && aboutOf(job)?.task === "check",
    );
    for (const job of checking) cancelJob(ctx, job, "The protected paths have changed");
  }
}
