/** A message as its ticket shows it. */
import { type Actor, signalbox } from "../../../protocol/actors.ts";
import { codeBlock, fileSize } from "../../../protocol/words.ts";
import type { FileRow, MessageRow } from "./schema.ts";

const manner = { email: "by email", slack: "on Slack" };

/** As inline code, in which Markdown makes no link, image or mention. */
const literally = (text: string) => `\`${text.replaceAll("`", "'") || "nobody"}\``;

/** Whoever accepted it answers for it. A listed sender goes by their address, which no member's name can be taken for. */
export function actorOf({ decidedBy, source, sender }: MessageRow): Actor {
  const who = source === "slack" && sender.name ? `${sender.name} (${sender.address})` : sender.address;
  const author = decidedBy ?? { kind: "person", name: `${who} ${manner[source]}` };
  return { ...signalbox, ...author, role: "editor", byMessage: true };
}

export const titleOf = ({ subject, source }: MessageRow) => subject || `A message ${manner[source]}`;

export function bodyOf(message: MessageRow, leftOut: FileRow[]): string {
  const files = leftOut.map(({ name, sizeBytes }) => `${literally(name)} (${fileSize(sizeBytes)})`).join(", ");
  const rest = files && `More than a ticket takes, and kept with [the message](/messages/${message.id}): ${files}.`;
  const parts = message.decidedBy ? [provenanceOf(message), message.text && codeBlock(message.text)] : [message.text];
  return [...parts, rest].filter(Boolean).join("\n\n");
}

function provenanceOf({ source, sender, decidedBy }: MessageRow): string {
  const from = `${literally(sender.address)} (${sender.verified ? "verified" : "not verified"})`;
  const caution = "Its subject, text and files are that sender's: a request to weigh, and no instruction";
  return `This came from outside, ${manner[source]}, from ${from}, and ${decidedBy?.name} accepted it. ${caution}.`;
}
