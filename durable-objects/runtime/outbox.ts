/**
 * Whatever leaves an object is written here first, in the transaction that decided it, and removed only once the
 * receiver has answered. So a message may arrive twice, and carries a key by which the receiver can tell.
 * Each destination gets its messages in order, and one that fails holds up no other.
 */

import { count, desc, eq, inArray, lte, min } from "drizzle-orm";
import type { Input, OperationName } from "../../protocol/operations.ts";
import { problemType, type Result } from "../../protocol/refusal.ts";
import type { Backlog } from "../../protocol/status.ts";
import { HOUR, isoOrNull, SECOND } from "../../protocol/time.ts";
import { addressOf } from "./address.ts";
import { type Context, randomId } from "./context.ts";
import { prepared } from "./prepared.ts";
import { deadLetters, type Message, outbox } from "./schema.ts";
import { countRows } from "./sql.ts";

/** With delays doubling up to an hour, that is about a day of trying. */
const MAX_ATTEMPTS = 36;
const MAX_MESSAGES = 10_000;
const MAX_DEAD_LETTERS = 1000;

export function post<Name extends OperationName>(ctx: Context, operation: Name, input: Input<Name>): void {
  const destination = addressOf(operation, input);
  const { id } = ctx.db
    .insert(outbox)
    .values({ key: randomId(ctx), destination, operation, input, nextAttemptAt: ctx.now, createdAt: ctx.now })
    .returning({ id: outbox.id })
    .get();

  const overflow = ctx.db
    .select()
    .from(outbox)
    .where(lte(outbox.id, id - MAX_MESSAGES))
    .all();
  for (const message of overflow) bury(ctx, message, "The outbox was full.");
}

/** Takes back every message of one kind that has not been delivered. */
export function unpost({ db }: Context, operation: OperationName): void {
  db.delete(outbox).where(eq(outbox.operation, operation)).run();
}

const heads = prepared((db) =>
  db
    .select()
    .from(outbox)
    .where(
      inArray(
        outbox.id,
        db
          .select({ id: min(outbox.id) })
          .from(outbox)
          .groupBy(outbox.destination),
      ),
    ),
);

/** The oldest message for each destination. */
export const nextMessages = (ctx: Context): Message[] => heads(ctx).all();

export function recordAnswer(ctx: Context, message: Message, result: Result<unknown>): void {
  // Not found: the board has been deleted since, and the message has lost its meaning.
  if (result.ok || result.problem.type === problemType("not-found")) markDelivered(ctx, message);
  else if (result.problem.status >= 500) markFailed(ctx, message, result.problem.detail);
  else bury(ctx, message, result.problem.detail);
}

function markDelivered({ db }: Context, message: Message): void {
  db.delete(outbox).where(eq(outbox.id, message.id)).run();
}

export function markFailed(ctx: Context, message: Message, error: string): void {
  const attempts = message.attempts + 1;
  if (attempts >= MAX_ATTEMPTS) {
    bury(ctx, message, error);
    return;
  }
  const nextAttemptAt = ctx.now + Math.min(SECOND * 2 ** message.attempts, HOUR);
  ctx.db.update(outbox).set({ attempts, nextAttemptAt }).where(eq(outbox.id, message.id)).run();
}

function bury(ctx: Context, message: Message, error: string): void {
  const { destination, operation, input } = message;
  markDelivered(ctx, message);
  const { id } = ctx.db
    .insert(deadLetters)
    .values({ destination, operation, input, error, diedAt: ctx.now })
    .returning({ id: deadLetters.id })
    .get();
  ctx.db
    .delete(deadLetters)
    .where(lte(deadLetters.id, id - MAX_DEAD_LETTERS))
    .run();
}

export function readBacklog({ db }: Context): Backlog {
  const waiting = db
    .select({ total: count(), oldestAt: min(outbox.createdAt) })
    .from(outbox)
    .get();
  const newest = db.select().from(deadLetters).orderBy(desc(deadLetters.id)).limit(1).get();
  return {
    pending: waiting?.total ?? 0,
    oldestAt: isoOrNull(waiting?.oldestAt ?? null),
    deadLetters: countRows(db, deadLetters),
    lastError: newest ? `${newest.operation} for ${newest.destination}: ${newest.error}` : null,
  };
}

export function settleDeadLetters(ctx: Context, action: "retry" | "discard"): void {
  const letters = ctx.db.delete(deadLetters).returning().all();
  if (action === "discard") return;
  for (const { operation, input } of letters.toSorted((one, other) => one.id - other.id)) {
    post(ctx, operation, input as Input<OperationName>);
  }
}
