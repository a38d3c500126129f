/** From a raw message to a stored one, whichever way it came. */
import PostalMime, { type Email } from "postal-mime";
import { hash } from "../../../directory/secrets.ts";
import { limits } from "../../../protocol/limits.ts";
import type { IncomingMessage } from "../../../protocol/messages.ts";
import type { Caller } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { fileSize } from "../../../protocol/words.ts";
import { type Content, contentOf } from "./content.ts";
import { addressesOf, isAutomaticReply, isForward, threadKeysOf, valuesOf } from "./headers.ts";
import { withoutHistory } from "./history.ts";
import { keysIn, type Way, whyUnverified, withoutKeys } from "./verify.ts";

export interface Arrival {
  raw: Uint8Array<ArrayBuffer>;
  /** The envelope's recipient. */
  to: string | undefined;
  way: Way;
}

const LINE_FEED = 0x0a;

/** A byte order mark and blank lines, which an editor may put before the headers. */
const PADDING = new Set([0xef, 0xbb, 0xbf, 0x0d, LINE_FEED]);

async function read(raw: Uint8Array): Promise<Content & { mail: Email }> {
  // It would be read as one header, and its text be lost.
  if (!raw.includes(LINE_FEED)) throw new Error("It has no line feed, so it is not a raw email.");
  const mail = await PostalMime.parse(raw.subarray(raw.findIndex((byte) => !PADDING.has(byte))));
  if (mail.from || mail.to || mail.subject) return { mail, ...(await contentOf(mail)) };
  throw new Error("It starts with no From, To or Subject header, so it is not a raw email.");
}

export async function receiveEmail(call: Caller, { raw, to, way }: Arrival) {
  const envelope = to ? [to] : [];
  const reading = await read(raw).catch((error: Error) => error);
  if (reading instanceof Error) return { receipt: await call("receiveMessage", unreadable(raw, envelope, reading)) };

  const { mail, text, files } = reading;
  const address = mail.from?.address?.toLowerCase() ?? "";
  const recipients = [...envelope, ...addressesOf(mail, "x-original-to", "delivered-to", "to", "cc")];
  const trust = await call("checkEmailKeys", { sender: address, keys: keysIn(recipients) });
  const doubt = whyUnverified(mail, way, trust);
  const receipt = await call("receiveMessage", {
    ...{ source: "email", board: null, replyTo: null, attachments: files },
    deliveryId: identityOf(reading),
    threadKeys: threadKeysOf(mail),
    sender: { address, name: mail.from?.name ?? null, verified: doubt === null, whyUnverified: doubt },
    recipients: [...new Set(recipients.map((each) => withoutKeys(each).toLowerCase()))].filter(Boolean),
    subject: withoutKeys(mail.subject ?? ""),
    text: withoutKeys(text),
    replyText: isForward(mail) ? undefined : withoutKeys(withoutHistory(text)),
    isAutomatic: isAutomaticReply(mail),
  });
  return { receipt, mail, settings: trust };
}

/** Each attempt at delivery adds headers of its own, and a Message-ID may be missing or used twice. */
const identityOf = ({ mail, text, files }: Content & { mail: Email }) =>
  hash(
    JSON.stringify([
      mail.messageId,
      valuesOf(mail, "date"),
      mail.subject,
      text,
      files.map(({ content }) => hash(content)),
    ]),
  );

const unreadable = (raw: Arrival["raw"], envelope: string[], { message }: Error): IncomingMessage => ({
  ...{ source: "email", subject: "", text: "", threadKeys: [], isAutomatic: false, board: null, replyTo: null },
  deliveryId: hash(raw),
  sender: { address: "", name: null, verified: false, whyUnverified: "It could not be read." },
  recipients: envelope.map(withoutKeys),
  attachments: [{ name: "message.eml", content: raw }],
  unreadable: message,
});

export async function refuseOversized(call: Caller): Promise<never> {
  const why = `A message may have ${fileSize(limits.messageBytes)} at most. Send large files as links.`;
  await call("noteMessageError", { source: "email", what: `A message was refused. ${why}` });
  throw refuse("too-large", why);
}
