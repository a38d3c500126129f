/** The one message that Signalbox ever sends. It says only where the ticket is. */
import type { Email } from "postal-mime";
import { sameName } from "../../../protocol/words.ts";
import { isFromMachine } from "./headers.ts";

interface Envelope {
  from: string;
  to: string;
}

/** The platform answers the envelope's sender, whom nothing has verified unless it is the From address too. */
export const mayBeAnswered = (mail: Email, { from }: Envelope) =>
  mail.messageId !== undefined && sameName(from, mail.from?.address ?? "") && !isFromMachine(mail);

/** A line break in what the sender wrote would start a header of their choosing. A list of ids is folded. */
const headerLine = ([name, value]: [string, string]) =>
  `${name}: ${value.replace(/[^ -~]+/g, " ").replaceAll("> <", ">\r\n <")}`;

/** In words of at most 75 characters, as RFC 2047 has it. */
function encodeSubject(subject: string): string {
  const pieces = subject.replace(/\p{Cc}+/gu, " ").match(/.{1,11}/gsu) ?? [];
  return pieces.map((piece) => `=?UTF-8?B?${Buffer.from(piece).toString("base64")}?=`).join("\r\n ");
}

export function acknowledgementOf(mail: Email, { from, to }: Envelope, subject: string, lines: string[]): string {
  const headers = {
    From: `Signalbox <${to}>`,
    To: from,
    Date: new Date().toUTCString(),
    "Message-ID": `<${crypto.randomUUID()}@${to.split("@").at(-1)}>`,
    "In-Reply-To": mail.messageId ?? "",
    References: [mail.references, mail.messageId].filter(Boolean).join(" "),
    "Auto-Submitted": "auto-replied",
    "X-Auto-Response-Suppress": "All",
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=utf-8",
  };
  const title = `Subject: ${encodeSubject(/^re:/i.test(subject) ? subject : `Re: ${subject}`)}`;
  return [...Object.entries(headers).map(headerLine), title, "", ...lines, ""].join("\r\n");
}
