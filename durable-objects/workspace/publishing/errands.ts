import type { Context } from "../../runtime/context.ts";
import type { Errand } from "../../runtime/errands.ts";
import { allQueues, requireQueue } from "./queries.ts";
import { beginRelease, nextRelease, recordOutcome } from "./release.ts";
import { sendWebhook } from "./webhook.ts";

type Write = <Value>(work: (ctx: Context) => Value) => Value;

/**
 * Unlike other errands, these must not be repeated after a crash, so each commits its mark through `write` first. The
 * platform holds a request back until the writes before it are on disk.
 */
export function releaseErrands(ctx: Context, write: Write): Errand<Context>[] {
  return allQueues(ctx).flatMap((queue) => {
    const next = nextRelease(ctx, queue);
    return next ? [{ key: `release:${queue.name}`, dueAt: next.at, run: () => release(queue.name, write) }] : [];
  });
}

async function release(name: string, write: Write): Promise<(ctx: Context) => void> {
  const { destination, item } = write((ctx) => {
    const queue = requireQueue(ctx, name);
    return { destination: queue.destination, item: beginRelease(ctx, queue) };
  });
  if (!item || destination.type === "command") return () => {};

  const outcome = await sendWebhook(destination, item);
  return (ctx) => recordOutcome(ctx, { publicationId: item.id, attempt: item.attempts, outcome });
}
