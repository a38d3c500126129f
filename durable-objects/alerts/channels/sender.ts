import type { Destination, Notification } from "../../../protocol/channels.ts";
import type { PushKeys } from "./push-keys.ts";

export interface Post {
  url: string | URL;
  headers?: Record<string, string>;
  /** JSON, unless the headers say otherwise. */
  body: string | Uint8Array;
}

/** All that differs between the types of channel: how a notification becomes a request. */
export type Sender<Type extends Destination["type"]> = (
  destination: Extract<Destination, { type: Type }>,
  notification: Notification,
  pushKeys: PushKeys | null,
) => Post | Promise<Post>;

interface Fitting {
  quote?: (character: string) => string;
  sizeOf?: (text: string) => number;
}

/** Escapes text and cuts it so that the result is within a limit, never inside a character or its escape. */
export function fit(text: string, limit: number, { quote = String, sizeOf = (text) => text.length }: Fitting = {}) {
  const pieces = Array.from(text, (character) => quote(character));
  const whole = pieces.join("");
  if (sizeOf(whole) <= limit) return whole;

  let room = limit - sizeOf("…");
  const end = pieces.findIndex((piece) => {
    room -= sizeOf(piece);
    return room < 0;
  });
  return `${pieces.slice(0, end).join("")}…`;
}

export const inJsonBytes: Fitting = { sizeOf: (text) => Buffer.byteLength(JSON.stringify(text)) - 2 };

const lamps = { critical: "🔴", warning: "🟠", info: "🔵" };

/** For chats, which have no other way to show how much a message matters. */
export const markedTitle = ({ kind, severity, title }: Notification) =>
  `${kind === "resolved" ? "✅" : lamps[severity]} ${title}`;
