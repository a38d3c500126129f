import { createHmac } from "node:crypto";

/** The signature that Standard Webhooks specifies, so that its libraries can check ours and make theirs. */
export function signWebhook(secret: string, id: string, timestamp: string, body: string | Buffer): string {
  const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice("whsec_".length), "base64") : secret;
  return `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`;
}

/** As in `X-Hub-Signature-256`. */
export const signAsGitHub = (secret: string, body: Buffer) =>
  `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
