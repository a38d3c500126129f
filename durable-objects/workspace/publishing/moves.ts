/** The one way for an item to change its state, so that each change is told to whoever should hear of it. */
import { and, desc, notInArray } from "drizzle-orm";
import { hash } from "../../../directory/secrets.ts";
import { authorOf } from "../../../protocol/calls.ts";
import { limits } from "../../../protocol/limits.ts";
import type { PublicationState } from "../../../protocol/publishing.ts";
import { headlineOf, publicationPath, revealed } from "../../../protocol/publishing-words.ts";
import { iso } from "../../../protocol/time.ts";
import { shorten } from "../../../protocol/words.ts";
import type { Context } from "../../runtime/context.ts";
import { post } from "../../runtime/outbox.ts";
import { inState, needingAnswer, openStates, requireQueue, savePublication, saveQueue } from "./queries.ts";
import { endSilence } from "./quiet.ts";
import { type PublicationRow, publications } from "./schema.ts";

export const digestOf = ({ id, question, title, content, notBefore }: PublicationRow) =>
  hash(JSON.stringify([id, question, title, content, notBefore]));

const isInTrouble = ({ state }: PublicationRow) => state === "unknown" || state === "failed";

const troubleKey = ({ id }: PublicationRow) => `publication-trouble:${id}`;

export function move(
  ctx: Context,
  before: PublicationRow,
  state: PublicationState,
  changes: Partial<PublicationRow> = {},
): PublicationRow {
  const question = before.question + (needingAnswer.includes(state) ? 1 : 0);
  const item = savePublication(ctx, before, {
    state,
    question,
    since: ctx.now,
    answerBy: null,
    recalledAs: null,
    ...changes,
  });

  if (isInTrouble(before)) post(ctx, "clearAlert", { board: item.board, key: troubleKey(item) });
  if (isInTrouble(item)) reportTrouble(ctx, item);
  if (state === "published") notePublished(ctx, item);
  // Going to and fro between attempts is no news.
  if (state !== "sending" && !(before.state === "sending" && state === "approved")) tellTicket(ctx, item);
  if (!openStates.includes(state)) forgetOldest(ctx, item);
  return item;
}

/** Takes an item's approval away, if it has one, and makes every answer that is on its way stale. */
export const reopen = (ctx: Context, item: PublicationRow, changes: Partial<PublicationRow> = {}) =>
  move(ctx, item, "pending", { decidedBy: null, note: null, approvedAt: null, ...changes });

/** What a person is asked of an item that needs an answer. */
export function describeQuestion({ id, queue, state }: PublicationRow): string {
  if (state === "pending") return `Publish item ${id} to ${queue}?`;
  return state === "unknown" ? `Did item ${id} go out to ${queue}?` : `Item ${id} could not go out to ${queue}`;
}

/** The news goes where that of a board's approvals does. */
export function askForApproval(ctx: Context, item: PublicationRow): void {
  const title = shorten(`Publish to ${item.queue}? ${headlineOf(item)}`, limits.titleChars);
  const body = shorten(revealed(item.content), limits.alertBodyChars);
  const about = { board: item.board, key: `publication-${item.id}`, url: publicationPath(item.id) };
  post(ctx, "reportAlerts", { reports: [{ source: "ticket", severity: "info", ...about, title, body }] });
}

export function tellTicket(ctx: Context, { id, board, ticketId, queue, state, note }: PublicationRow): void {
  if (board === null || ticketId === null) return;
  post(ctx, "hearOfPublication", {
    slug: board,
    ticketId,
    publicationId: id,
    queue,
    state,
    note,
    by: authorOf(ctx.actor),
  });
}

function reportTrouble(ctx: Context, item: PublicationRow): void {
  const { id, board, error } = item;
  const title = describeQuestion(item);
  const body = `${error}. It is not sent again unless you say so.\n\n${headlineOf(item)}`;
  const about = { board, key: troubleKey(item), url: publicationPath(id) };
  post(ctx, "reportAlerts", {
    reports: [{ source: "signalbox", severity: "warning", skipTriage: true, ...about, title, body }],
  });
}

function notePublished(ctx: Context, { id, queue }: PublicationRow): void {
  saveQueue(ctx, queue, { lastDelivery: { at: iso(ctx.now), what: `Item ${id} went out` } });
  endSilence(ctx, requireQueue(ctx, queue));
}

/** What went out is counted apart, so that no flood of rejections can make the rules forget it. */
function forgetOldest({ db }: Context, { queue, state }: PublicationRow): void {
  const alike = state === "published" ? inState([state], queue) : inState(["rejected", "withdrawn", "dropped"], queue);
  const newest = db
    .select({ id: publications.id })
    .from(publications)
    .where(alike)
    .orderBy(desc(publications.since), desc(publications.id))
    .limit(limits.publicationsKept);
  db.delete(publications)
    .where(and(alike, notInArray(publications.id, newest)))
    .run();
}
