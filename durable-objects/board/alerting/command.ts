/** The job that hands a notification to a named command. `Alerts` does the retrying, so each job is one attempt. */
import type { CommandBrief } from "../../../protocol/leases.ts";
import type { Input } from "../../../protocol/operations.ts";
import { shorten } from "../../../protocol/words.ts";
import { post } from "../../runtime/outbox.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import type { JobKind, LedgerContext } from "../ledger/context.ts";
import { proposeUrgentJob } from "../ledger/propose.ts";
import { findRun, requireJob } from "../ledger/queries.ts";

type Order = Input<"deliverByCommand">;

export function deliverByCommand(ctx: LedgerContext, order: Order): null {
  const eventSeq = appendEvent(ctx, "alert.received", null, { about: "delivery" });
  proposeUrgentJob(ctx, {
    kind: "command",
    causeKey: `delivery:${order.deliveryId}:${order.attempt}`,
    cause: { kind: "alert", by: ctx.actor.name, automationId: null, eventSeq, ticketRevision: null },
    input: order,
    expiresAt: Date.parse(order.expiresAt),
  });
  return null;
}

export const commandJobs: JobKind = {
  whyMoot: () => null,

  start(_, job): CommandBrief {
    const { command, notification } = job.input as Order;
    const { kind, severity, title, body, url } = notification;
    const env = {
      SIGNALBOX_ALERT_KIND: kind,
      SIGNALBOX_ALERT_SEVERITY: severity,
      SIGNALBOX_ALERT_TITLE: title,
      SIGNALBOX_ALERT_BODY: body,
      SIGNALBOX_ALERT_URL: url,
    };
    return { kind: "command", command, env, timeLimitSeconds: 60 };
  },
};

export function passOnDelivery(ctx: LedgerContext, { data }: FreshEvent<"job.ended">): void {
  const job = requireJob(ctx, data.jobId);
  if (job.kind !== "command") return;
  const { deliveryId, attempt } = job.input as Order;
  const why = findRun(ctx, job.lastRunId)?.summary ?? data.reason ?? "The command failed";
  post(ctx, "hearOfCommand", { deliveryId, attempt, error: data.state === "succeeded" ? null : shorten(why, 500) });
}
