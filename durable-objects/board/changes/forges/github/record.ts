/** What a visit's news means for its change, which may have moved on meanwhile, and when the next visit is. */
import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import type { MergeResult } from "../../../../../protocol/evidence.ts";
import { MINUTE, SECOND } from "../../../../../protocol/time.ts";
import { appendEvent } from "../../../events/events.ts";
import type { LedgerContext } from "../../../ledger/context.ts";
import { openJobsOn } from "../../../ledger/queries.ts";
import { addComment } from "../../../tickets/comments.ts";
import { findTicket } from "../../../tickets/read.ts";
import { hearOfMerge, hearOfRevert, moveHead, noteClosed } from "../../lifecycle.ts";
import { lookForPreviewAt } from "../../previews/previews.ts";
import { aboutOf, isUnmerged, requireChange, updateChange } from "../../queries.ts";
import type { ChangeRow } from "../../schema.ts";
import { plainGit } from "../git.ts";
import { unread } from "./forge.ts";
import { type Memory, type PullRow, pulls } from "./schema.ts";
import type { News, Purpose, Reading } from "./visit.ts";

/** Of a merge, a revert or a closing, which then goes to a person. Reading is never given up. */
const MAX_FAILURES = 6;
/** About an hour's worth, in which CI or a person is likely to answer. */
const BRISK_POLLS = 60;

export const pollDelayMs = (quiet: number) => Math.min(SECOND * 2 ** quiet, quiet < BRISK_POLLS ? MINUTE : 10 * MINUTE);

export function recordVisit(ctx: LedgerContext, purpose: Purpose, told: News, memory: Memory): void {
  const { change: then, row } = purpose;
  const failures = told.kind === "failed" && then.state !== "open" ? row.failures + 1 : 0;
  const isHopeless = told.kind === "failed" && failures >= MAX_FAILURES;
  const news: News = isHopeless ? { kind: "answered", result: { kind: "refused", why: told.why } } : told;

  const before = requireChange(ctx, then.id);
  const learnt = take(ctx, before, purpose, news);
  const after = requireChange(ctx, then.id);

  const isThis = eq(pulls.changeId, then.id);
  const isCalledAgain = ctx.db.select().from(pulls).where(isThis).get()?.calls !== row.calls;
  const isOver = !isUnmerged(after) && after.state !== "reverting" && (after.state !== "closed" || !isCalledAgain);
  if ((isOver && news.kind !== "failed") || news.kind === "merged-elsewhere") {
    ctx.db.delete(pulls).where(isThis).run();
    return;
  }
  const isQuiet = news.kind === "failed" || (news.kind !== "revert-opened" && isDeepStrictEqual(before, after));
  const quiet = isQuiet && !isCalledAgain ? row.quiet + 1 : 0;
  const dueAt = isCalledAgain ? ctx.now : ctx.now + pollDelayMs(quiet);
  ctx.db
    .update(pulls)
    .set({ ...learnt, dueAt, quiet, failures: isHopeless ? 0 : failures, ...(news.kind === "read" && { memory }) })
    .where(isThis)
    .run();
}

/** Gives what the next visit should know. */
function take(ctx: LedgerContext, change: ChangeRow, purpose: Purpose, news: News): Partial<PullRow> {
  const isCurrent = isUnmerged(change) && change.head === purpose.change.head;

  if (news.kind === "revert-opened") return { revertNumber: news.number };
  if (news.kind === "read" && isCurrent) return takeReading(ctx, change, purpose, news);
  if (news.kind === "written") {
    amend(ctx, change, { pull: { ...(change.pull ?? unread(change)), number: news.number, url: news.url } });
    return { title: purpose.title };
  }
  if (news.kind === "answered") takeAnswer(ctx, change, purpose.change, news.result);
  // GitHub reverts only what it knows to be merged, which a squash that somebody pushed is not.
  if (news.kind === "merged-elsewhere") plainGit.revert(ctx, change);
  if (news.kind === "closed" && isUnmerged(change)) noteClosed(ctx, change);
  if (news.kind === "failed" && isCurrent)
    amend(ctx, change, { pull: { ...(change.pull ?? unread(change)), error: news.why } });
  if (news.kind === "pushed" && isCurrent) {
    // It may be the agent's own push, which its runner is about to report.
    const isAtWork = openJobsOn(ctx, change.ticketId).some((job) => job.state === "running" && !aboutOf(job));
    if (isAtWork) amend(ctx, change, { state: "open", pull: unread(change) });
    else moveHead(ctx, change, news.head);
  }
  return {};
}

function takeReading(
  ctx: LedgerContext,
  change: ChangeRow,
  { change: then, row }: Purpose,
  reading: Reading,
): Partial<PullRow> {
  const { pull, remarks, previewUrl } = reading;
  if (previewUrl && change.preview && previewUrl !== change.preview.url) lookForPreviewAt(ctx, change, previewUrl);
  amend(ctx, change, {
    pull,
    // A visit that set out to merge and only read has found something in the way. The change keeps its place in line.
    ...(then.state === "merging" && { state: "open" }),
    ...(remarks.texts.length > 0 && { remarks: [...change.remarks, ...remarks.texts], isHandedOver: false }),
  });
  if (remarks.texts.length > 0) {
    appendEvent(ctx, "change.remarked", change.ticketId, { changeId: change.id, count: remarks.texts.length });
  }
  return {
    heard: [...row.heard, ...remarks.keys],
    hasHadCi: row.hasHadCi || pull.ciReport !== "",
  };
}

function takeAnswer(ctx: LedgerContext, change: ChangeRow, then: ChangeRow, result: MergeResult): void {
  if (then.state === "reverting") hearOfRevert(ctx, change, result);
  else if (then.state !== "closed") {
    if (result.kind === "merged" || change.state === "merging") hearOfMerge(ctx, change, result);
  } else if (result.kind === "refused" && findTicket(ctx, change.ticketId)) {
    addComment(
      ctx,
      change.ticketId,
      `Its pull request could not be closed, so close it on GitHub. ${result.why}`,
      true,
    );
  }
}

/** Most polls find nothing new, and then write nothing here and wake nobody. */
function amend(ctx: LedgerContext, change: ChangeRow, fields: Partial<ChangeRow>): void {
  if (isDeepStrictEqual(change, { ...change, ...fields })) return;
  updateChange(ctx, change, fields);
  appendEvent(ctx, "change.updated", change.ticketId, { changeId: change.id });
}
