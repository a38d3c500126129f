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

const lamps = { critical: "🔴", warning: "🟠", info: "🔵" };

/** For chats, which have no other way to show how much a message matters. */
export const markedTitle = ({ kind, severity, title }: Notification) =>
  `${kind === "resolved" ? "✅" : lamps[severity]} ${title}`;
