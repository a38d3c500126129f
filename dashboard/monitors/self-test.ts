import type { Delivery } from "../../protocol/channels.ts";
import type { Reply } from "../../protocol/operations.ts";
import type { Signal } from "../ui/Lamp.tsx";

/** How far a self-test has come. It is under way while any step is `moving`, and none is once it is overdue. */
export function stepsOf(alert: Reply<"getAlert"> | undefined, overdue: boolean): Signal[] {
  const awaiting = (what: string): Signal =>
    overdue
      ? { aspect: "stop", word: `Gave up waiting for ${what}` }
      : { aspect: "moving", word: `Waiting for ${what}` };

  function ofDelivery({ state, channelName, lastError }: Delivery): Signal {
    if (state === "sent") return { aspect: "clear", word: `${channelName} accepted the notification` };
    if (state === "undelivered") return { aspect: "stop", word: `${channelName} failed: ${lastError}` };
    return awaiting(lastError ? `${channelName}: ${lastError}` : channelName);
  }

  if (!alert) return [awaiting("the heartbeat to miss its ping")];
  const raised: Signal = { aspect: "clear", word: "The missed ping raised an alert" };
  const deliveries = alert.deliveries.filter(({ kind }) => kind !== "resolved");
  if (deliveries.length > 0) return [raised, ...deliveries.map(ofDelivery)];

  const { kind, message } = alert.history.find((entry) => entry.kind !== "resolved") ?? alert.decision;
  return [
    raised,
    kind === "notified" ? awaiting("a channel") : { aspect: "stop", word: `Nobody was told. ${message}` },
  ];
}
