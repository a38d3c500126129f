import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { type QueueDestination, QueueRules } from "../../../protocol/queues.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { plural } from "../../../protocol/words.ts";
import type { Context } from "../../runtime/context.ts";
import { countRows } from "../../runtime/sql.ts";
import { newWebhookSecret } from "../../runtime/webhooks.ts";
import { allBoards } from "../boards.ts";
import { askForApproval, reopen } from "./moves.ts";
import {
  allQueues,
  inState,
  openStates,
  publicationsWhere,
  requireQueue,
  savePublication,
  saveQueue,
} from "./queries.ts";
import { endSilence } from "./quiet.ts";
import { recall } from "./release.ts";
import { type Destination, publications, type QueueRow, queues } from "./schema.ts";

export function createQueue(ctx: Context, input: Input<"createQueue">): QueueRow {
  const {
    name,
    purpose = "",
    maxChars = limits.publicationChars,
    rules = QueueRules.parse({}),
    paused = false,
  } = input;
  const others = allQueues(ctx);
  if (others.some((queue) => queue.name === name)) throw refuseField("name", `There is already a queue "${name}"`);
  if (others.length >= limits.queues)
    throw refuse("conflict", `There are already ${limits.queues} queues. Remove one first.`);
  checkBoards(ctx, input);

  const destination = withSecret(ctx, input.destination);
  const row = { ...input, purpose, maxChars, rules, paused, destination, quietSince: ctx.now };
  return ctx.db.insert(queues).values(row).returning().get();
}

export function updateQueue(ctx: Context, input: Input<"updateQueue">): QueueRow {
  const before = requireQueue(ctx, input.name);
  checkBoards(ctx, input);
  const destination = withSecret(ctx, input.destination ?? before.destination, before.destination);
  const after = saveQueue(ctx, before.name, {
    ...input,
    destination,
    retryAt: input.destination ? null : before.retryAt,
  });

  if (placeOf(destination) !== placeOf(before.destination)) askAfresh(ctx, before);
  else if (after.paused || !isDeepStrictEqual(after.rules, before.rules)) {
    for (const item of publicationsWhere(ctx, inState(["sending"], before.name))) recall(ctx, before, item);
  }
  if (after.quietSeconds !== before.quietSeconds) endSilence(ctx, after);
  return after;
}

export function deleteQueue(ctx: Context, { name }: Input<"deleteQueue">): null {
  const queue = requireQueue(ctx, name);
  const open = countRows(ctx.db, publications, inState(openStates, name));
  if (open > 0)
    throw refuse("conflict", `The queue ${name} has ${plural(open, "open item")}. Answer or withdraw each first.`);

  endSilence(ctx, queue);
  ctx.db.delete(publications).where(eq(publications.queue, name)).run();
  ctx.db.delete(queues).where(eq(queues.name, name)).run();
  return null;
}

export function getQueueSecret(ctx: Context, { name }: Input<"getQueueSecret">) {
  const { destination } = requireQueue(ctx, name);
  if (destination.type !== "webhook")
    throw refuse("not-found", `The queue ${name} releases by command, and has no secret.`);
  return { secret: destination.secret };
}

/** A yes was to one destination. `queue` is as it was before that changed. */
export function askAfresh(ctx: Context, queue: QueueRow): void {
  for (const item of publicationsWhere(ctx, inState(openStates, queue.name))) {
    if (item.state === "approved") askForApproval(ctx, reopen(ctx, item));
    else if (item.state !== "sending") savePublication(ctx, item, { question: item.question + 1 });
    else recall(ctx, queue, savePublication(ctx, item, { recalledAs: item.recalledAs ?? "pending" }));
  }
}

/** A new secret leads to the same place. */
const placeOf = (to: Destination) => (to.type === "webhook" ? to.url : `${to.board} ${to.command}`);

function withSecret(ctx: Context, destination: QueueDestination, before?: Destination): Destination {
  if (destination.type === "command") return destination;
  const kept = before?.type === "webhook" ? before.secret : undefined;
  return { ...destination, secret: destination.secret ?? kept ?? newWebhookSecret(ctx) };
}

function checkBoards(ctx: Context, { boards, destination }: Input<"updateQueue">): void {
  const known = new Set(allBoards(ctx).map(({ slug }) => slug));
  const stranger = boards?.find((slug) => !known.has(slug));
  if (stranger) throw refuseField("boards", `There is no board "${stranger}"`);
  if (destination?.type === "command" && !known.has(destination.board)) {
    throw refuseField("destination.board", `There is no board "${destination.board}"`);
  }
}
