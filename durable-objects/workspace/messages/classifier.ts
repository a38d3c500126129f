import type { Classifier, ClassifierSettings } from "../../../protocol/classifier.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuseField } from "../../../protocol/refusal.ts";
import { DAY } from "../../../protocol/time.ts";
import { plural, shorten } from "../../../protocol/words.ts";
import type { Context } from "../../runtime/context.ts";
import { post } from "../../runtime/outbox.ts";
import { hasBoard } from "../boards.ts";
import { rulesOfAllBoards } from "./rules.ts";
import { classifier, type MessageRow } from "./schema.ts";
import { noteTraffic, readTraffic } from "./traffic.ts";
import { findMessage, updateMessage } from "./views.ts";

/** Enough to tell what a message is about, and little enough that a long one costs no more. */
const SHOWN_CHARS = 4000;

const off: ClassifierSettings = { board: null, model: "haiku", dailyRuns: 50 };

function read({ db, now }: Context) {
  const row = db.select().from(classifier).get();
  const day = Math.floor(now / DAY);
  return { id: 1, settings: row?.settings ?? off, day, runs: row?.day === day ? row.runs : 0 };
}

const write = ({ db }: Context, row: ReturnType<typeof read>) =>
  db.insert(classifier).values(row).onConflictDoUpdate({ target: classifier.id, set: row }).run();

export function getClassifier(ctx: Context): Classifier {
  const { settings, runs } = read(ctx);
  return { ...settings, runsToday: runs, traffic: readTraffic(ctx, "classifier") };
}

export function updateClassifier(ctx: Context, changes: Input<"updateClassifier">): Classifier {
  const { board } = changes;
  if (board && !hasBoard(ctx, board)) throw refuseField("board", `There is no board "${board}"`);
  const row = read(ctx);
  write(ctx, { ...row, settings: { ...row.settings, ...changes } });
  return getClassifier(ctx);
}

export function stopClassifierOn(ctx: Context, slug: string): void {
  if (read(ctx).settings.board !== slug) return;
  updateClassifier(ctx, { board: null });
  noteTraffic(ctx, "classifier", "lastError", `It was switched off, since its board, ${slug}, was deleted.`);
}

export function askClassifier(ctx: Context, { id, sender, subject, text }: MessageRow): void {
  const row = read(ctx);
  const { board, model, dailyRuns } = row.settings;
  if (board === null) return;
  if (row.runs >= dailyRuns) {
    hearOfClassification(ctx, {
      messageId: id,
      picked: null,
      error: `It has had today's ${plural(dailyRuns, "message")}`,
    });
    return;
  }
  write(ctx, { ...row, runs: row.runs + 1 });
  const boards = rulesOfAllBoards(ctx).map(({ slug, topic }) => ({ slug, topic }));
  const message = `From: ${sender.address}\nSubject: ${subject}\n\n${shorten(text, SHOWN_CHARS)}`;
  post(ctx, "classifyMessage", { slug: board, messageId: id, brief: { kind: "classify", model, boards, message } });
}

/** All that the classifier can change is the board under which a message goes on waiting. */
export function hearOfClassification(ctx: Context, { messageId, picked, error }: Input<"hearOfClassification">): null {
  if (error !== null) return noteTraffic(ctx, "classifier", "lastError", `Message ${messageId}: ${error}.`);

  const board = picked !== null && hasBoard(ctx, picked) ? picked : null;
  const verdict = `The classifier picked ${board ?? "no board"}.`;
  const message = findMessage(ctx, messageId);
  if (board && message?.state === "waiting" && message.board === null) {
    updateMessage(ctx, messageId, { board, namedTicketId: null, reason: `${message.reason} ${verdict}` });
  }
  return noteTraffic(ctx, "classifier", "lastDelivery", `Message ${messageId}: ${verdict}`);
}
