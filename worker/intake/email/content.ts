/** What a message says and carries, with the messages that it forwards. */
import PostalMime, { type Attachment, type Email } from "postal-mime";
import type { MessageFile } from "../../../protocol/messages.ts";

export interface Content {
  text: string;
  files: MessageFile[];
}

/** postal-mime turns HTML into text only for a message that has a plain part too, so it is given one. */
async function textOfHtml(html: string): Promise<string> {
  const boundary = crypto.randomUUID();
  const parts = [
    `Content-Type: multipart/mixed; boundary=${boundary}\n`,
    "\n",
    `Content-Type: text/html; charset=utf-8\n\n${html}`,
  ];
  return (await PostalMime.parse(parts.join(`\n--${boundary}\n`))).text ?? "";
}

function fileOf({ filename, mimeType, content }: Attachment, index: number): MessageFile {
  const subtype = /\/([a-z\d]{2,4})$/.exec(mimeType)?.[1];
  const extension =
    { "text/plain": "txt", "text/calendar": "ics", "message/rfc822": "eml" }[mimeType] ?? subtype ?? "bin";
  return { name: filename ?? `attachment-${index + 1}.${extension}`, content: new Uint8Array(content as ArrayBuffer) };
}

async function ownContent({ text = "", html = "", attachments }: Email): Promise<Content> {
  return { text: (text.trim() ? text : await textOfHtml(html)).trim(), files: attachments.map(fileOf) };
}

async function forwardedContent({ content }: Attachment): Promise<Content> {
  const mail = await PostalMime.parse(content);
  const { text, files } = await ownContent(mail);
  const { from, date, subject } = mail;
  const facts = Object.entries({ From: from?.address, Date: date, Subject: subject }).filter(([, value]) => value);
  const heading = ["--- Forwarded message ---", ...facts.map((fact) => fact.join(": "))].join("\n");
  return { text: `${heading}\n\n${text}`, files };
}

/** postal-mime opens a message that is forwarded inline. One that is attached is opened here, a single level deep. */
export async function contentOf(mail: Email): Promise<Content> {
  const isMessage = ({ mimeType }: Attachment) => mimeType === "message/rfc822";
  const own = await ownContent({ ...mail, attachments: mail.attachments.filter((each) => !isMessage(each)) });
  const all = [own, ...(await Promise.all(mail.attachments.filter(isMessage).map(forwardedContent)))];
  return { text: all.map(({ text }) => text).join("\n\n"), files: all.flatMap(({ files }) => files) };
}
