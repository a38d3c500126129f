/** A command channel delivers by way of a board's ledger, and the answer comes back as a message. */
import type { Input } from "../../../protocol/operations.ts";
import { earliest, iso, MINUTE } from "../../../protocol/time.ts";
import type { Chore, Context } from "../../runtime/context.ts";
import { post } from "../../runtime/outbox.ts";
import type { AlertsContext } from "../context.ts";
import { nextDeliveries, recordAttempt } from "./attempts.ts";
import { findDelivery, updateDelivery } from "./deliveries.ts";
import { withWholeLink } from "./wording.ts";

const TIME_TO_CLAIM_MS = MINUTE;
const TIME_TO_ANSWER_MS = 3 * MINUTE;

const forRunners = (ctx: Context) =>
  nextDeliveries(ctx).flatMap(({ channel, delivery }) =>
    channel.destination.type === "command" ? [{ channel, destination: channel.destination, delivery }] : [],
  );

export const askRunners: Chore<AlertsContext> = {
  dueAt: (ctx) => earliest(forRunners(ctx).map(({ delivery }) => delivery.nextAttemptAt)),

  run(ctx) {
    for (const { channel, destination, delivery } of forRunners(ctx)) {
      if (delivery.nextAttemptAt > ctx.now) continue;
      if (delivery.withRunner) {
        recordAttempt(ctx, delivery.id, {
          ok: false,
          retry: true,
          error: `No answer came from the board ${destination.board}`,
        });
        continue;
      }
      const notification = withWholeLink(ctx, channel, delivery.notification);
      post(ctx, "deliverByCommand", {
        ...{ slug: destination.board, command: destination.command, notification },
        ...{ deliveryId: delivery.id, attempt: delivery.attempts + 1, expiresAt: iso(ctx.now + TIME_TO_CLAIM_MS) },
      });
      updateDelivery(ctx, delivery, { withRunner: true, nextAttemptAt: ctx.now + TIME_TO_ANSWER_MS });
    }
  },
};

export function hearOfCommand(ctx: Context, { deliveryId, attempt, error }: Input<"hearOfCommand">): null {
  // A success is good whenever it comes. A failure counts once, and not after its attempt has been given up.
  if (error === null) recordAttempt(ctx, deliveryId, { ok: true });
  else if (findDelivery(ctx, deliveryId)?.attempts === attempt - 1)
    recordAttempt(ctx, deliveryId, { ok: false, retry: true, error });
  return null;
}
