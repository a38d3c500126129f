/**
 * An item leaves at most once. It is marked `sending` before any I/O, and nothing ever sends an item that it finds so
 * marked: it is tried again only on the word that it certainly did not leave. The price is that after a crash or a
 * time-out a person must look whether it went out, though often it did not.
 */

import { and, lte } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import type { ReleaseOutcome } from "../../../protocol/publishing.ts";
import { DAY, HOUR, iso, MINUTE, SECOND } from "../../../protocol/time.ts";
import type { Chore, Context } from "../../runtime/context.ts";
import { post } from "../../runtime/outbox.ts";
import { earliestOf } from "../../runtime/prepared.ts";
import { countRows } from "../../runtime/sql.ts";
import { askForApproval, move, reopen } from "./moves.ts";
import {
  findPublication,
  inState,
  publicationsWhere,
  requirePublication,
  savePublication,
  saveQueue,
} from "./queries.ts";
import { openUntil } from "./rules.ts";
import { outlookOf } from "./schedule.ts";
import { type PublicationRow, publications, type QueueRow } from "./schema.ts";

const TIME_TO_START_MS = 5 * MINUTE;
const TIME_TO_ANSWER_MS = { webhook: MINUTE, command: TIME_TO_START_MS + 10 * MINUTE };

/** The item that is to leave next, and when. A queue sends one at a time. */
export function nextRelease(ctx: Context, queue: QueueRow): { id: number; at: number } | null {
  if (countRows(ctx.db, publications, inState(["sending"], queue.name)) > 0) return null;
  const [next] = outlookOf(ctx, queue);
  return next && next.at !== null ? { id: next.id, at: next.at } : null;
}

/** Marks the item that is due, if one is. A command's order is posted with the mark; a webhook is the caller's to send. */
export function beginRelease(ctx: Context, queue: QueueRow): PublicationRow | null {
  const next = nextRelease(ctx, queue);
  if (!next || next.at > ctx.now) return null;

  const { destination } = queue;
  const approved = requirePublication(ctx, next.id);
  const item = move(ctx, approved, "sending", {
    ...{ attempts: approved.attempts + 1, error: null, job: null },
    ...{ releasedAt: ctx.now, answerBy: ctx.now + TIME_TO_ANSWER_MS[destination.type] },
  });
  if (destination.type === "command") {
    post(ctx, "releaseByCommand", {
      ...{ slug: destination.board, command: destination.command, queue: queue.name, env: variablesOf(item) },
      ...{ publicationId: item.id, attempt: item.attempts },
      startBy: iso(Math.min(ctx.now + TIME_TO_START_MS, openUntil(queue.rules, ctx.now))),
    });
  }
  return item;
}

const variablesOf = ({ id, key, queue, title, content }: PublicationRow) => ({
  SIGNALBOX_PUBLICATION_ID: String(id),
  SIGNALBOX_PUBLICATION_KEY: key,
  SIGNALBOX_PUBLICATION_QUEUE: queue,
  SIGNALBOX_PUBLICATION_TITLE: title ?? "",
  SIGNALBOX_PUBLICATION_CONTENT: content,
});

/** Asks the board to cancel what no runner has taken yet. Its answer comes as the attempt's outcome. */
export function recall(ctx: Context, { destination }: QueueRow, { id, attempts }: PublicationRow): void {
  if (destination.type === "command")
    post(ctx, "recallRelease", { slug: destination.board, publicationId: id, attempt: attempts });
}

type Report = Omit<Input<"hearOfRelease">, "job"> & Partial<Pick<PublicationRow, "job">>;

export function recordOutcome(ctx: Context, { publicationId, attempt, outcome, job = null }: Report): null {
  const found = findPublication(ctx, publicationId);
  if (found?.attempts !== attempt) return null;
  // A late success answers the question that its silence raised, and stops a repeat that has not left yet.
  const isLateSuccess = outcome.kind === "sent" && (found.state === "unknown" || found.state === "approved");
  if (found.state !== "sending" && !isLateSuccess) return null;

  const item = savePublication(ctx, found, { job, error: outcome.kind === "sent" ? null : outcome.error });
  if (outcome.kind === "sent") move(ctx, item, "published", { releasedAt: item.releasedAt ?? ctx.now });
  else if (outcome.kind === "unsent") takeBack(ctx, item, outcome);
  else noteError(ctx, move(ctx, item, "unknown"));
  return null;
}

function takeBack(ctx: Context, item: PublicationRow, outcome: Extract<ReleaseOutcome, { kind: "unsent" }>): void {
  const unsent = { releasedAt: null, failures: item.failures + 1 };
  if (item.recalledAs === "withdrawn")
    move(ctx, item, "withdrawn", { ...unsent, decidedBy: null, note: null, error: null });
  else if (item.recalledAs === "pending") askForApproval(ctx, reopen(ctx, item, unsent));
  else if (!outcome.retry || unsent.failures >= limits.releaseAttempts)
    noteError(ctx, move(ctx, item, "failed", unsent));
  else {
    const askedMs = Math.min((outcome.afterSeconds ?? 0) * SECOND, DAY);
    saveQueue(ctx, item.queue, { retryAt: ctx.now + Math.max(Math.min(2 ** item.failures * MINUTE, HOUR), askedMs) });
    noteError(ctx, move(ctx, item, "approved", unsent));
  }
}

function noteError(ctx: Context, { id, queue, error }: PublicationRow): void {
  saveQueue(ctx, queue, { lastError: { at: iso(ctx.now), what: `Item ${id}: ${error}` } });
}

export const giveUpOnAnswers: Chore<Context> = {
  dueAt: earliestOf(publications.answerBy, inState(["sending"])),

  run(ctx) {
    const outcome = { kind: "unknown", error: "It was being sent, and no word of the outcome came" } as const;
    for (const { id, attempts } of publicationsWhere(
      ctx,
      and(inState(["sending"]), lte(publications.answerBy, ctx.now)),
    )) {
      recordOutcome(ctx, { publicationId: id, attempt: attempts, outcome });
    }
  },
};
