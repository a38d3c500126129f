/** The job that hands a notification to a named command. `Alerts` does the retrying, so each job is one attempt. */
import type { Input } from "../../../protocol/operations.ts";
import { shorten } from "../../../protocol/words.ts";
import { post } from "../../runtime/outbox.ts";
import type { CommandInput } from "../commands/kind.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { proposeJob } from "../ledger/propose.ts";
import { findRun, requireJob } from "../ledger/queries.ts";

type Order = Input<"deliverByCommand">;
type Delivery = CommandInput & Pick<Order, "deliveryId" | "attempt">;

export function deliverByCommand(ctx: LedgerContext, order: Order): null {
  const { command, notification, deliveryId, attempt } = order;
  const env = {
    SIGNALBOX_ALERT_KIND: notification.kind,
    SIGNALBOX_ALERT_SEVERITY: notification.severity,
    SIGNALBOX_ALERT_TITLE: notification.title,
    SIGNALBOX_ALERT_BODY: notification.body,
    SIGNALBOX_ALERT_URL: notification.url,
  };
  const eventSeq = appendEvent(ctx, "alert.received", null, { about: "delivery" });
  proposeJob(ctx, {
    kind: "command",
    agent: null,
    causeKey: `delivery:${deliveryId}:${attempt}`,
    cause: { kind: "alert", by: ctx.actor.name, automationId: null, eventSeq, ...ctx.lineage },
    input: { command, env, timeLimitSeconds: 60, deliveryId, attempt } satisfies Delivery,
    urgent: true,
    expiresAt: Date.parse(order.expiresAt),
  });
  return null;
}

export function passOnDelivery(ctx: LedgerContext, { data }: FreshEvent<"job.ended">): void {
  const job = requireJob(ctx, data.jobId);
  if (!job.urgent) return;
  const { deliveryId, attempt } = job.input as Delivery;
  const why = findRun(ctx, job.lastRunId)?.summary ?? data.reason ?? "The command failed";
  post(ctx, "hearOfCommand", { deliveryId, attempt, error: data.state === "succeeded" ? null : shorten(why, 500) });
}
