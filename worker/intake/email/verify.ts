/**
 * A From line is believed on one of two proofs: the sender's own key in the address that they wrote to, or the word
 * of a receiving server that an admin trusts. A server adds its header at the top, so any below it may be forged.
 */
import type { Email } from "postal-mime";
import type { EmailSettings } from "../../../protocol/email.ts";
import { CLOUDFLARE_SERVER } from "../../../protocol/intake-words.ts";
import { addressesOf, valuesOf } from "./headers.ts";
import { domainOf, whyNotVouched } from "./results.ts";

/** How a message arrived. Each way has its own trusted server, or a message could claim to have come by the other. */
export type Way = "cloudflare" | { tokenId: string };

const KEY = /(?:\+|%2B)(sbk-[a-z0-9]{20})/gi;

export const keysIn = (addresses: string[]) =>
  addresses.flatMap((address) => [...address.toLowerCase().matchAll(KEY)].map(([, key = ""]) => key));

/** A reply quotes the address that it answers, and a ticket has more readers than a key should. */
export const withoutKeys = (text: string) => text.replace(KEY, "");

function trustedServer(way: Way, { trustCloudflare, relay }: EmailSettings): string | undefined {
  if (way === "cloudflare") return trustCloudflare ? CLOUDFLARE_SERVER : undefined;
  return relay?.tokenId === way.tokenId ? relay.server : undefined;
}

export function whyUnverified(mail: Email, way: Way, trust: EmailSettings & { hasKey: boolean }): string | null {
  const [address = "", ...others] = addressesOf(mail, "from");
  // With two, the server may have checked one and a reader be shown the other.
  if (others.length > 0 || valuesOf(mail, "from").length > 1) return "It has more than one From address.";
  if (!/^[^\s@"]+@[^\s@"]+$/.test(address)) return "It has no plain From address.";
  if (trust.hasKey) return null;

  const server = trustedServer(way, trust);
  if (!server) return "It was not sent with its sender's key, and came through no server whose checks are trusted.";
  return whyNotVouched(valuesOf(mail, "authentication-results")[0], server, domainOf(address).toLowerCase());
}
