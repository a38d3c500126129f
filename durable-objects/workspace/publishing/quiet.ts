/** A queue that has published nothing for too long is one alert, which lasts until it publishes. */
import { earliest, SECOND } from "../../../protocol/time.ts";
import { duration, plural } from "../../../protocol/words.ts";
import type { Chore, Context } from "../../runtime/context.ts";
import { post } from "../../runtime/outbox.ts";
import { countRows } from "../../runtime/sql.ts";
import { allQueues, inState, needingAnswer, saveQueue } from "./queries.ts";
import { publications, type QueueRow } from "./schema.ts";

const keyOf = ({ name }: QueueRow) => `queue-quiet:${name}`;

const overdueAt = ({ quietSince, quietSeconds }: QueueRow) =>
  quietSince === null || quietSeconds === null ? null : quietSince + quietSeconds * SECOND;

/** Ends the alert, if there is one, and starts the clock again. */
export function endSilence(ctx: Context, queue: QueueRow): void {
  if (queue.quietSince === null) post(ctx, "clearAlert", { board: null, key: keyOf(queue) });
  saveQueue(ctx, queue.name, { quietSince: ctx.now });
}

export const reportSilences: Chore<Context> = {
  dueAt: (ctx) => earliest(allQueues(ctx).map(overdueAt)),

  run(ctx) {
    for (const queue of allQueues(ctx)) {
      if ((overdueAt(queue) ?? Infinity) > ctx.now) continue;
      saveQueue(ctx, queue.name, { quietSince: null });
      const title = `The queue ${queue.name} has published nothing for ${duration((queue.quietSeconds ?? 0) * SECOND)}`;
      const words = { title, body: describeBacklog(ctx, queue), url: "/publishing" };
      post(ctx, "reportAlerts", {
        reports: [{ source: "signalbox", severity: "warning", skipTriage: true, key: keyOf(queue), ...words }],
      });
    }
  },
};

function describeBacklog({ db }: Context, { name, paused }: QueueRow): string {
  const unanswered = countRows(db, publications, inState(needingAnswer, name));
  const approved = countRows(db, publications, inState(["approved", "sending"], name));
  return `${paused ? "It is paused. " : ""}It has ${plural(unanswered, "item")} waiting for a person, and ${approved} approved.`;
}
