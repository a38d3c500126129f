import { webhookHeaders } from "../../runtime/webhooks.ts";
import type { Sender } from "./sender.ts";

export const webhook: Sender<"webhook"> = ({ url, secret }, notification) => {
  const body = JSON.stringify(notification);
  return { url, headers: webhookHeaders(notification.id, body, secret), body };
};
