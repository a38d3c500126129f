import type { Notification } from "../../../protocol/channels.ts";
import type { Fate } from "../platform/fate.ts";

export const PAGER = "pager.example.com";
export const STANDBY = "standby.example.com";

/** The receivers of two webhook channels, and what a person knows from them. */
export function createChannels(fate: Fate) {
  /** By alert and channel: the newest word that has arrived. */
  const words = new Map<number, Map<string, { state: string; sentAt: number }>>();

  return {
    receive(host: string, { alerts }: Notification, sentAt: number): Response {
      if (fate.strikes("channel that answers 503", 0.05)) return new Response(null, { status: 503 });
      fate.count(host === STANDBY ? "notification by the fallback" : "notification");
      for (const { id, state } of alerts) {
        const heard = words.get(id) ?? new Map();
        if (sentAt >= (heard.get(host)?.sentAt ?? 0)) words.set(id, heard.set(host, { state, sentAt }));
      }
      return new Response(null, { status: 204 });
    },

    hasHeardOf: (alertId: number) => words.has(alertId),
    isKnownToFire: (alertId: number) =>
      [...(words.get(alertId)?.values() ?? [])].some(({ state }) => state === "firing"),
  };
}
