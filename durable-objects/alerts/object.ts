import migrations from "../../migrations/alerts/migrations.js";
import type { Bindings } from "../runtime/bindings.ts";
import type { Errand } from "../runtime/errands.ts";
import { StoreObject } from "../runtime/object.ts";
import { timeLimit } from "../runtime/time-limit.ts";
import { alertsBehaviour } from "./behaviour.ts";
import { send } from "./channels/send.ts";
import type { AlertsContext } from "./context.ts";
import { nextDeliveries, recordAttempt } from "./delivery/attempts.ts";
import { withWholeLink } from "./delivery/wording.ts";
import { readStored } from "./settings.ts";
import { recordDeadManPing } from "./watcher.ts";

export class Alerts extends StoreObject<"alerts", AlertsContext> {
  constructor(state: DurableObjectState, env: Bindings) {
    super(state, env, migrations, alertsBehaviour(env.SIGNALBOX_PUBLIC_URL));
  }

  protected override errands(ctx: AlertsContext): Errand<AlertsContext>[] {
    return [...super.errands(ctx), ...notifications(ctx), ...deadManPing(ctx)];
  }
}

function* notifications(ctx: AlertsContext): Generator<Errand<AlertsContext>> {
  for (const { channel, delivery } of nextDeliveries(ctx)) {
    const { destination } = channel;
    if (destination.type === "command") continue;
    const pushKeys = readStored(ctx).pushKeys ?? null;
    yield {
      key: `channel:${channel.id}`,
      dueAt: delivery.nextAttemptAt,
      async run() {
        const attempt = await send(destination, withWholeLink(ctx, channel, delivery.notification), pushKeys);
        return (ctx) => recordAttempt(ctx, delivery.id, attempt);
      },
    };
  }
}

function* deadManPing(ctx: AlertsContext): Generator<Errand<AlertsContext>> {
  const { deadManUrl, deadManDueAt } = readStored(ctx);
  if (!deadManUrl || !deadManDueAt) return;
  yield {
    key: "dead-man",
    dueAt: deadManDueAt,
    async run() {
      using limit = timeLimit(10);
      const error = await fetch(deadManUrl, { signal: limit.signal }).then(
        async ({ ok, status, body }) => {
          await body?.cancel();
          return ok ? null : `It answered ${status}`;
        },
        // The error's own message may hold the address, which is a secret.
        () => "It could not be reached",
      );
      return (ctx) => recordDeadManPing(ctx, error);
    },
  };
}
