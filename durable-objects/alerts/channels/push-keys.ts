import { createECDH } from "node:crypto";

/** The VAPID key pair, in base64url. It never changes, since every subscription is tied to it. */
export interface PushKeys {
  publicKey: string;
  privateKey: string;
}

export function makePushKeys(random: () => number): PushKeys {
  const secret = Buffer.from(Array.from({ length: 32 }, () => Math.floor(random() * 256)));
  const pair = createECDH("prime256v1");
  pair.setPrivateKey(secret);
  return { publicKey: pair.getPublicKey("base64url"), privateKey: secret.toString("base64url") };
}
