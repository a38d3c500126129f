import { createHmac } from "node:crypto";
import { SECOND } from "../../protocol/time.ts";
import type { Context } from "./context.ts";

/** The signature that Standard Webhooks specifies, so that its libraries can check ours and make theirs. */
export function signWebhook(secret: string, id: string, timestamp: string, body: string | Buffer): string {
  const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice("whsec_".length), "base64") : secret;
  return `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`;
}

/** For a request that leaves now. */
export function webhookHeaders(id: string, body: string, secret: string | undefined): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / SECOND));
  const headers = { "webhook-id": id, "webhook-timestamp": timestamp };
  return secret === undefined ? headers : { ...headers, "webhook-signature": signWebhook(secret, id, timestamp, body) };
}

/** In the form that Standard Webhooks libraries take. */
export const newWebhookSecret = ({ random }: Pick<Context, "random">) =>
  `whsec_${Buffer.from(Array.from({ length: 24 }, () => Math.floor(random() * 256))).toString("base64")}`;

/** As in `X-Hub-Signature-256`. */
export const signAsGitHub = (secret: string, body: Buffer) =>
  `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
