import type { Alert, Decision } from "../../protocol/alerts.ts";
import type { Severity } from "../../protocol/boards.ts";
import type { Channel, Delivery } from "../../protocol/channels.ts";
import type { Signal } from "../ui/Lamp.tsx";

/** Worst first. */
export const severitySignals: Record<Severity, Signal> = {
  critical: { aspect: "stop", word: "Critical" },
  warning: { aspect: "caution", word: "Warning" },
  info: { aspect: "dark", word: "Info" },
};

export const alertSignal = ({ state, severity }: Alert): Signal =>
  state === "resolved" ? { aspect: "clear", word: "Resolved" } : severitySignals[severity];

export const decisionSignals: Record<Decision["kind"], Signal> = {
  // Only a delivery can say that it arrived.
  notified: { aspect: "caution", word: "Notification" },
  recorded: { aspect: "dark", word: "Recorded" },
  duplicate: { aspect: "dark", word: "Repeat" },
  triage: { aspect: "moving", word: "Triage" },
  acknowledged: { aspect: "dark", word: "Acknowledged" },
  snoozed: { aspect: "dark", word: "Snoozed" },
  silenced: { aspect: "dark", word: "Silenced" },
  inhibited: { aspect: "dark", word: "Inhibited" },
  flapping: { aspect: "caution", word: "Flapping" },
  "no-channel": { aspect: "stop", word: "No channel" },
  resolved: { aspect: "clear", word: "Resolved" },
};

export const deliverySignals: Record<Delivery["state"], Signal> = {
  pending: { aspect: "moving", word: "Sending" },
  sent: { aspect: "clear", word: "Sent" },
  undelivered: { aspect: "stop", word: "Undelivered" },
};

const channelSignals: Record<Channel["state"], Signal> = {
  untested: { aspect: "caution", word: "Untested" },
  working: { aspect: "clear", word: "Working" },
  failing: { aspect: "stop", word: "Failing" },
};

export const channelSignal = ({ enabled, state }: Channel): Signal =>
  enabled ? channelSignals[state] : { aspect: "dark", word: "Off" };
