/**
 * Every secret that Signalbox hands out is an HMAC of a public id under the admin secret. So a reply can be replayed
 * from a record that holds no secret. Stores keep only a SHA-256 hash, which stays valid if the admin secret changes.
 */
import { createHash, createHmac, timingSafeEqual } from "node:crypto";

const prefixes = { token: "sbt", link: "sbl", invitation: "sbv", login: "sbd", session: "sbs", run: "sbr" } as const;
export type SecretKind = keyof typeof prefixes;

export function deriveSecret(adminSecret: string, kind: SecretKind, id: string): string {
  const subject = `${prefixes[kind]}_${id}`;
  return `${subject}_${createHmac("sha256", adminSecret).update(subject).digest("hex")}`;
}

/** The id in a secret of that kind. It proves nothing until the whole secret has been checked. */
export const idInSecret = (kind: SecretKind, secret: string) =>
  new RegExp(`^${prefixes[kind]}_([a-z0-9.-]+)_[0-9a-f]{64}$`).exec(secret)?.[1];

export const hash = (data: string | Uint8Array) => createHash("sha256").update(data).digest("hex");

export const sameSecret = (one: string, other: string) =>
  timingSafeEqual(new TextEncoder().encode(hash(one)), new TextEncoder().encode(hash(other)));
