/** After a merge: the canaries watch, and a regression is reverted once, halts the board, and reopens its ticket. */
import type { Watch } from "../../../protocol/changes.ts";
import type { Input } from "../../../protocol/operations.ts";
import { iso, MINUTE, SECOND } from "../../../protocol/time.ts";
import { codeBlock } from "../../../protocol/words.ts";
import { post } from "../../runtime/outbox.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { clearProblem, problemKeys, raiseProblem } from "../events/problems.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { haltForRegression } from "../ledger/halts.ts";
import { readSettings } from "../settings/settings.ts";
import { addComment } from "../tickets/comments.ts";
import { isAgent } from "../tickets/members.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import { moveToRole } from "../tickets/write.ts";
import { proposeRepair } from "./jobs.ts";
import { startRevert } from "./lifecycle.ts";
import { changesOn, requireChange, updateChange } from "./queries.ts";
import type { ChangeRow } from "./schema.ts";

/** How long past its deadline the board waits for the canaries' word. */
const PATIENCE_MS = 2 * MINUTE;
const DOUBT = "deploy-in-doubt:";

export function startWatch(ctx: LedgerContext, { type, data }: FreshEvent<"change.merged" | "change.reverted">): void {
  const { slug, policy } = readSettings(ctx);
  const endsAt = ctx.now + policy.watchSeconds * SECOND;
  const watched = {
    of: type === "change.merged" ? "merge" : "revert",
    commit: data.commit,
    until: iso(endsAt),
  } as const;
  const watch = { ...watched, outcome: null, detail: "" };
  updateChange(ctx, requireChange(ctx, data.changeId), { watch, dueAt: endsAt + PATIENCE_MS });
  post(ctx, "startWatch", { slug, changeId: data.changeId, ...watched });
}

export function hearOfWatch(ctx: LedgerContext, { changeId, commit, outcome, detail }: Input<"hearOfWatch">): null {
  const change = requireChange(ctx, changeId);
  if (change.watch?.commit === commit) conclude(ctx, change, { ...change.watch, outcome, detail });
  return null;
}

export function endOverdueWatch(ctx: LedgerContext, change: ChangeRow): void {
  const { watch } = change;
  if (watch && !watch.outcome)
    conclude(ctx, change, { ...watch, outcome: "unknown", detail: "The canaries did not report." });
}

function conclude(
  ctx: LedgerContext,
  watched: ChangeRow,
  watch: Watch & { outcome: NonNullable<Watch["outcome"]> },
): void {
  const { id: changeId, ticketId } = watched;
  const { of, outcome, detail } = watch;
  const change = updateChange(ctx, watched, { watch, dueAt: null });
  appendEvent(ctx, "change.watched", ticketId, { changeId, outcome, detail });
  const doubt = (severity: "warning" | "critical", title: string) =>
    raiseProblem(ctx, { key: DOUBT + changeId, severity, title, detail, ticketId });

  if (outcome === "regression") regress(ctx, change, detail);
  if (outcome === "suspect-markers") {
    const why = `${detail}\n\nThe page answers, so the markers may be what is out of date. Nothing was reverted.`;
    haltForRegression(ctx, ticketId, `A canary lost all its markers after #${ticketId} was merged`, why);
  }
  if (outcome === "ambiguous") {
    const why = `${detail}\n\nAn earlier merge was still being watched, so either may be the cause. Nothing was reverted.`;
    haltForRegression(ctx, ticketId, `A canary went down after #${ticketId} and another change were merged`, why);
  }
  if (outcome === "persists") doubt("critical", `Reverting #${ticketId} did not help, so it was not the cause`);
  if (outcome === "unknown") doubt("warning", `Nobody knows whether the ${of} of #${ticketId} is live and well`);
  if (outcome === "healthy" || outcome === "cleared") for (const key of problemKeys(ctx, DOUBT)) clearProblem(ctx, key);
}

function regress(ctx: LedgerContext, change: ChangeRow, evidence: string): void {
  const { ticketId } = change;
  const reverts = readSettings(ctx).policy.autoRevert && change.state === "merged";
  if (reverts) startRevert(ctx, change);
  const next = reverts ? "It is being reverted." : "Revert it from the ticket.";
  haltForRegression(
    ctx,
    ticketId,
    `Merging #${ticketId} broke a canary`,
    `${evidence}\n\n${next} The board stays halted until a person resumes it.`,
  );

  const ticket = findTicket(ctx, ticketId);
  if (!ticket) return;
  addComment(
    ctx,
    ticketId,
    `After this was merged, a canary that had been up went down.\n\n${codeBlock(evidence)}`,
    true,
  );
  // A repair that broke the site again is not tried a third time without a person.
  const isFirst = !changesOn(ctx, ticketId).some(
    ({ id, state, watch }) => id < change.id && (state === "reverted" || watch?.outcome === "regression"),
  );
  if (!isFirst || !isAgent(ctx, ticket.assignee)) {
    moveToRole(ctx, ticket, "blocked");
    return;
  }

  const task =
    `Your change was merged as ${change.mergeCommit}, and broke the site. See whether the default branch has reverted it: ` +
    "if so, make it again without the fault, and otherwise mend it there.";
  proposeRepair(ctx, moveToRole(ctx, ticket, "todo"), task, evidence);
}

/** A ticket whose change has been taken out again is not done. */
export function reopenReverted(ctx: LedgerContext, { ticketId }: FreshEvent<"change.reverted">): void {
  const ticket = findTicket(ctx, ticketId);
  if (ticket && roleOf(ctx, ticket) === "done") moveToRole(ctx, ticket, "blocked");
}

/** A person who resumes the board has seen what was in doubt. */
export function clearDoubts(ctx: LedgerContext, { data }: FreshEvent<"board.resumed">): void {
  if (data.source === "regression") for (const key of problemKeys(ctx, DOUBT)) clearProblem(ctx, key);
}
