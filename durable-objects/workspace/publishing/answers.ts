/** What a person can do about an item. Whatever could make it leave must show the digest of what they read. */
import { authorOf } from "../../../protocol/calls.ts";
import type { Input } from "../../../protocol/operations.ts";
import type { PublicationState } from "../../../protocol/publishing.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { type Context, randomId } from "../../runtime/context.ts";
import { digestOf, move, reopen } from "./moves.ts";
import { requirePublication, requireQueue, savePublication, saveQueue } from "./queries.ts";
import { recall } from "./release.ts";
import type { PublicationRow } from "./schema.ts";
import { requireFit } from "./submit.ts";

function requireAsShown(ctx: Context, { id, digest }: { id: number; digest: string }, states: PublicationState[]) {
  const item = requirePublication(ctx, id);
  if (!states.includes(item.state))
    throw refuse("conflict", `Item ${id} is ${item.state}, and not ${states.join(" or ")}.`);
  if (digestOf(item) !== digest) throw refuse("conflict", `Item ${id} has changed since you read it. Read it again.`);
  return item;
}

const answerOf = ({ actor }: Context, note?: string) => ({ decidedBy: authorOf(actor), note: note?.trim() || null });

const approve = (ctx: Context, item: PublicationRow, note?: string) =>
  move(ctx, item, "approved", {
    ...answerOf(ctx, note),
    ...{ approvedAt: item.approvedAt ?? ctx.now, failures: 0, releasedAt: null, error: null },
  });

export function decide(ctx: Context, input: Input<"decidePublication">): PublicationRow {
  const item = requireAsShown(ctx, input, ["pending"]);
  if (input.decision === "rejected") return move(ctx, item, "rejected", answerOf(ctx, input.note));
  requireFit(requireQueue(ctx, item.queue), item.content);
  return approve(ctx, item, input.note);
}

export function edit(ctx: Context, input: Input<"editPublication">): PublicationRow {
  const item = requireAsShown(ctx, input, ["pending", "approved", "failed"]);
  const { title = item.title, content = item.content } = input;
  const notBefore =
    input.notBefore === undefined ? item.notBefore : input.notBefore === null ? null : Date.parse(input.notBefore);
  const edited = { title, content, notBefore };
  if (digestOf({ ...item, ...edited }) === input.digest) return item;

  requireFit(requireQueue(ctx, item.queue), content);
  return reopen(ctx, item, { ...edited, key: randomId(ctx), error: null });
}

export function withdraw(ctx: Context, { id, note }: Input<"withdrawPublication">): PublicationRow {
  const item = requirePublication(ctx, id);
  if (item.state === "pending" || item.state === "approved") return move(ctx, item, "withdrawn", answerOf(ctx, note));

  const queue = requireQueue(ctx, item.queue);
  if (item.state !== "sending" || queue.destination.type !== "command") {
    throw refuse("conflict", `Item ${id} can no longer be withdrawn: it is ${item.state}.`);
  }
  recall(ctx, queue, item);
  return savePublication(ctx, item, { recalledAs: "withdrawn" });
}

export function settle(ctx: Context, input: Input<"settlePublication">): PublicationRow {
  const item = requireAsShown(ctx, input, ["unknown", "failed"]);
  const answer = answerOf(ctx, input.note);
  switch (input.answer) {
    case "went-out":
      // One that failed can only have gone out by hand, and counts from now.
      return move(ctx, item, "published", {
        ...{ ...answer, error: null },
        ...(item.state === "failed" ? { releasedAt: ctx.now } : { since: item.since }),
      });
    case "drop":
      return move(ctx, item, "dropped", { ...answer, releasedAt: null });
    case "send-again":
      saveQueue(ctx, item.queue, { retryAt: null });
      return approve(ctx, item, input.note);
  }
}
