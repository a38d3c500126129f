import type { Message, MessageState } from "../../protocol/messages.ts";
import { SECOND } from "../../protocol/time.ts";
import { SLOW_POLL_MS } from "../api/queries.ts";
import type { Signal } from "../ui/Lamp.tsx";

const signals: Record<MessageState, Signal> = {
  waiting: { aspect: "caution", word: "Untrusted" },
  filing: { aspect: "moving", word: "On its way" },
  filed: { aspect: "clear", word: "Filed" },
  dead: { aspect: "stop", word: "Dead letter" },
  dismissed: { aspect: "dark", word: "Dismissed" },
};

export const signalOf = ({ state }: Message) => signals[state];

export const subjectOf = ({ subject }: Message) => subject || "(No subject)";

/** No socket tells of messages, and one that is on its way is usually there within a moment. */
export const pollFor = (shown: Message[] = []) =>
  shown.some(({ state }) => state === "filing") ? 5 * SECOND : SLOW_POLL_MS;
