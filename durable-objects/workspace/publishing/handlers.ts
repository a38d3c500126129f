import { shortPage } from "../../../protocol/paging.ts";
import type { Context, Handlers } from "../../runtime/context.ts";
import { decide, edit, settle, withdraw } from "./answers.ts";
import { hearOfBoardHalt } from "./boards.ts";
import { getCalendar } from "./calendar.ts";
import { requirePublication, visibleQueues } from "./queries.ts";
import { createQueue, deleteQueue, getQueueSecret, updateQueue } from "./queues.ts";
import { recordOutcome } from "./release.ts";
import type { PublicationRow } from "./schema.ts";
import { submit } from "./submit.ts";
import { listPublications, publicationViewer, showQueue } from "./views.ts";

const show = (ctx: Context, item: PublicationRow) => publicationViewer(ctx)(item);

export const publishingHandlers = {
  listQueues: (ctx, input) =>
    shortPage(
      visibleQueues(ctx).map((queue) => showQueue(ctx, queue)),
      input,
    ),
  createQueue: (ctx, input) => showQueue(ctx, createQueue(ctx, input)),
  updateQueue: (ctx, input) => showQueue(ctx, updateQueue(ctx, input)),
  deleteQueue,
  getQueueSecret,
  getCalendar,
  listPublications,
  getPublication: (ctx, { id }) => show(ctx, requirePublication(ctx, id)),
  submitPublication: (ctx, input) => show(ctx, submit(ctx, input)),
  editPublication: (ctx, input) => show(ctx, edit(ctx, input)),
  decidePublication: (ctx, input) => show(ctx, decide(ctx, input)),
  withdrawPublication: (ctx, input) => show(ctx, withdraw(ctx, input)),
  settlePublication: (ctx, input) => show(ctx, settle(ctx, input)),
  hearOfRelease: recordOutcome,
  hearOfBoardHalt,
} satisfies Partial<Handlers<"workspace", Context>>;
