import { problemType, type Result } from "../../protocol/refusal.ts";
import type { Context } from "./context.ts";
import { bury, markDelivered, markFailed, nextMessages } from "./outbox.ts";
import type { Message } from "./schema.ts";

interface Mailbox {
  read<Value>(work: (ctx: Context) => Value): Value;
  write(work: (ctx: Context) => void): void;
}

/** Keeps one turn within the platform's limit on subrequests; the alarm brings the next. */
const MESSAGES_PER_TURN = 40;

/** Returns a function that delivers what is due in an outbox, and settles when each destination has had its turn. */
export function createCourier(mailbox: Mailbox, send: (message: Message) => Promise<Result<unknown>>) {
  const turns = new Map<string, Promise<void>>();
  const due = () => mailbox.read((ctx) => nextMessages(ctx).filter((message) => message.nextAttemptAt <= ctx.now));

  async function deliver(message: Message): Promise<void> {
    let result: Result<unknown>;
    try {
      result = await send(message);
    } catch (error) {
      mailbox.write((ctx) => markFailed(ctx, message, String(error)));
      return;
    }
    mailbox.write((ctx) => {
      // Not found: the board has been deleted since, and the message has lost its meaning.
      if (result.ok || result.problem.type === problemType("not-found")) markDelivered(ctx, message);
      else if (result.problem.status >= 500) markFailed(ctx, message, result.problem.detail);
      else bury(ctx, message, result.problem.detail);
    });
  }

  async function takeTurn(destination: string): Promise<void> {
    for (let sent = 0; sent < MESSAGES_PER_TURN; sent++) {
      const message = due().find((message) => message.destination === destination);
      if (!message) return;
      await deliver(message);
    }
  }

  return async function deliverDue(): Promise<void> {
    const started = due().map(({ destination }) => {
      const next = () => takeTurn(destination);
      const turn = (turns.get(destination) ?? Promise.resolve()).then(next, next);
      turns.set(destination, turn);
      return turn;
    });
    await Promise.all(started);
  };
}
