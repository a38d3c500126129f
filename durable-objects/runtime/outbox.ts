/**
 * Whatever leaves an object is written here first, in the transaction that decided it, and removed only once the
 * receiver has answered. So a message may arrive twice, and carries a key by which the receiver can tell.
 * Each destination gets its messages in order, and one that fails holds up no other.
 */
import { eq, inArray, lte, min } from "drizzle-orm";
import { type Input, type OperationName, operations } from "../../protocol/operations.ts";
import { HOUR, SECOND } from "../../protocol/time.ts";
import { type Context, randomId } from "./context.ts";
import { deadLetters, type Message, outbox } from "./schema.ts";

/** With delays doubling up to an hour, that is about a day of trying. */
const MAX_ATTEMPTS = 36;
const MAX_MESSAGES = 10_000;
const MAX_DEAD_LETTERS = 1000;

export function post<Name extends OperationName>(ctx: Context, operation: Name, input: Input<Name>): void {
  const { store } = operations[operation];
  const destination = store === "board" && "slug" in input ? `${store}/${input.slug}` : store;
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

/** The oldest message for each destination. */
export function nextMessages({ db }: Context): Message[] {
  const heads = db
    .select({ id: min(outbox.id) })
    .from(outbox)
    .groupBy(outbox.destination);
  return db.select().from(outbox).where(inArray(outbox.id, heads)).all();
}

export function markDelivered({ db }: Context, message: Message): void {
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

export function bury(ctx: Context, message: Message, error: string): void {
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
