import { SECOND } from "../../../protocol/time.ts";
import { signWebhook } from "../../runtime/webhooks.ts";
import type { Sender } from "./sender.ts";

export const webhook: Sender<"webhook"> = ({ url, secret }, notification) => {
  const body = JSON.stringify(notification);
  const timestamp = String(Math.floor(Date.now() / SECOND));
  const headers = { "webhook-id": notification.id, "webhook-timestamp": timestamp };
  if (secret === undefined) return { url, headers, body };

  return {
    url,
    headers: { ...headers, "webhook-signature": signWebhook(secret, notification.id, timestamp, body) },
    body,
  };
};
