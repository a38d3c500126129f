/** Brings what a sender wrote within what can be stored and shown. A text that is too long is kept whole, as a file. */
import { limits } from "../../../protocol/limits.ts";
import type { IncomingMessage, MessageFile } from "../../../protocol/messages.ts";
import { hasWords, legible, shorten } from "../../../protocol/words.ts";
import { keyOf } from "./threads.ts";

const WHOLE_TEXT = "whole-message.txt";
const EXTENSION_CHARS = 20;

const oneLine = (text: string, maxChars: number) =>
  shorten(
    legible(text)
      .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
      .trim(),
    maxChars,
  );

function fileName(given: string): string {
  const name = oneLine(given.replace(/[/\\]/g, "_"), Number.POSITIVE_INFINITY) || "attachment";
  if (name.length <= limits.fileNameChars) return name;
  return (shorten(name, limits.fileNameChars - EXTENSION_CHARS) + name.slice(-EXTENSION_CHARS)).toWellFormed();
}

const clean = (text: string) => legible(text).replaceAll("\0", "").replace(/\r\n?/g, "\n").trim();

/** A text may open with a line that says nothing, such as the fence of a block of code. */
const firstWords = (text: string) => text.split("\n").find(hasWords) ?? text;

export function tidy({ source, sender, ...message }: IncomingMessage) {
  const text = clean(message.text);
  const replyText = clean(message.replyText ?? text);
  const whole = text.length > limits.messageChars ? [{ name: WHOLE_TEXT, content: Buffer.from(text) }] : [];
  const files: MessageFile[] = [...whole, ...message.attachments]
    .filter(({ content }) => content.length > 0)
    .map(({ name, content }) => ({ name: fileName(name), content }));

  const fields = {
    source,
    sender: {
      address: oneLine(sender.address, limits.addressChars),
      name: oneLine(sender.name ?? "", limits.nameChars) || null,
      verified: sender.verified,
      whyUnverified: sender.whyUnverified && oneLine(sender.whyUnverified, limits.reasonChars),
    },
    recipients: message.recipients.slice(0, limits.keysPerMessage).map((each) => oneLine(each, limits.addressChars)),
    threadKeys: message.threadKeys.slice(0, limits.keysPerMessage).map((id) => keyOf(source, id)),
    replyTo: message.replyTo,
    subject: oneLine(message.subject, limits.titleChars) || oneLine(firstWords(text), limits.titleChars),
    text: shorten(text, limits.messageChars),
    replyText: replyText === text ? null : shorten(replyText, limits.messageChars),
    namedTicketId: message.ticketId,
  };
  return {
    fields,
    files,
    sizeBytes: files.reduce((sum, { content }) => sum + content.length, Buffer.byteLength(fields.text)),
  };
}
