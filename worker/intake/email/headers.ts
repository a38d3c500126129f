/** What a message's headers say of it. All of that is the sender's word, until `verify.ts` finds a proof. */
import { type Address, addressParser, type Email } from "postal-mime";

/** Topmost first. */
export const valuesOf = ({ headers }: Email, name: string) =>
  headers.filter(({ key }) => key === name).map(({ value }) => value);

const has = (mail: Email, name: string, pattern = /^/) => valuesOf(mail, name).some((value) => pattern.test(value));

const addressesIn = (list: Address[]) =>
  list.flatMap((each) => each.group ?? [each]).map(({ address }) => address ?? "");

export const addressesOf = (mail: Email, ...names: string[]) =>
  names.flatMap((name) => valuesOf(mail, name)).flatMap((value) => addressesIn(addressParser(value)));

const idsIn = (header = "") => header.match(/<[^<>\s]+>/g) ?? header.match(/\S+/g) ?? [];

/** Its own id, then those of what it replies to, nearest first. */
export function threadKeysOf({ messageId, inReplyTo, references }: Email): string[] {
  const ids = [...idsIn(messageId), ...idsIn(inReplyTo), ...idsIn(references).toReversed()];
  return [...new Set(ids.map((id) => id.replace(/^<|>$/g, "")))];
}

/** A mail program writes the prefix in its user's language, and a gateway may put a tag such as [EXT] before it. */
export const isForward = ({ subject = "" }: Email) => /^(\[[^\]]*\]\s*)*(fwd?|wg|tr|rv|i|enc)\s?:/i.test(subject);

/** An out-of-office notice, a bounce or a read receipt: it asks for nothing, whoever it is from. */
export const isAutomaticReply = (mail: Email) =>
  has(mail, "auto-submitted", /^auto-replied/i) ||
  (has(mail, "auto-submitted", /^(?!no\b)/i) && (has(mail, "in-reply-to") || has(mail, "references"))) ||
  has(mail, "x-autoreply") ||
  has(mail, "x-autorespond") ||
  has(mail, "precedence", /^auto[_-]reply/i) ||
  has(mail, "return-path", /^<>/) ||
  has(mail, "content-type", /^multipart\/report/i) ||
  /^mailer-daemon@/i.test(mail.from?.address ?? "");

/** By RFC 3834. A monitor's or a list's mail may well ask for work, but no person waits for an answer to it. */
export const isFromMachine = (mail: Email) =>
  isAutomaticReply(mail) ||
  has(mail, "auto-submitted", /^(?!no\b)/i) ||
  has(mail, "x-auto-response-suppress", /^(?!none\b)/i) ||
  has(mail, "precedence", /^(bulk|list|junk)/i) ||
  mail.headers.some(({ key }) => key.startsWith("list-")) ||
  /^(no-?reply|do-?not-?reply)\b/i.test(mail.from?.address ?? "");
