import { createHmac } from "node:crypto";
import { SECOND } from "../../../protocol/time.ts";
import type { Sender } from "./sender.ts";

/** Signed as Standard Webhooks specifies, so that its libraries can verify it. */
export const webhook: Sender<"webhook"> = ({ url, secret }, notification) => {
  const body = JSON.stringify(notification);
  const timestamp = String(Math.floor(Date.now() / SECOND));
  const headers = { "webhook-id": notification.id, "webhook-timestamp": timestamp };
  if (secret === undefined) return { url, headers, body };

  const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice("whsec_".length), "base64") : secret;
  const signature = createHmac("sha256", key).update(`${notification.id}.${timestamp}.${body}`).digest("base64");
  return { url, headers: { ...headers, "webhook-signature": `v1,${signature}` }, body };
};
