/** What a message says and carries, with the messages that it forwards. */
import { compile } from "html-to-text";
import PostalMime, { type Attachment, type Email } from "postal-mime";
import type { MessageFile } from "../../../protocol/messages.ts";

export interface Content {
  text: string;
  files: MessageFile[];
}

/** An inline image is among the files already, and a remote one is mostly there to track its reader. */
const textOfHtml = compile({
  wordwrap: false,
  selectors: [
    { selector: "img", format: "skip" },
    { selector: "a", options: { hideLinkHrefIfSameAsText: true, linkBrackets: ["(", ")"] } },
    { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...["td", "th"].map((selector) => ({ selector, format: "inlineSurround", options: { suffix: " " } })),
    ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
  ],
});

function fileOf({ filename, mimeType, content }: Attachment, index: number): MessageFile {
  const subtype = /\/([a-z\d]{2,4})$/.exec(mimeType)?.[1];
  const extension =
    { "text/plain": "txt", "text/calendar": "ics", "message/rfc822": "eml" }[mimeType] ?? subtype ?? "bin";
  return { name: filename ?? `attachment-${index + 1}.${extension}`, content: new Uint8Array(content as ArrayBuffer) };
}

function ownContent({ text = "", html = "", attachments }: Email): Content {
  return { text: (text.trim() ? text : textOfHtml(html)).trim(), files: attachments.map(fileOf) };
}

async function forwardedContent({ content }: Attachment): Promise<Content> {
  const mail = await PostalMime.parse(content);
  const { text, files } = ownContent(mail);
  const { from, date, subject } = mail;
  const facts = Object.entries({ From: from?.address, Date: date, Subject: subject }).filter(([, value]) => value);
  const heading = ["--- Forwarded message ---", ...facts.map((fact) => fact.join(": "))].join("\n");
  return { text: `${heading}\n\n${text}`, files };
}

/** postal-mime opens a message that is forwarded inline. One that is attached is opened here, a single level deep. */
export async function contentOf(mail: Email): Promise<Content> {
  const isMessage = ({ mimeType }: Attachment) => mimeType === "message/rfc822";
  const own = ownContent({ ...mail, attachments: mail.attachments.filter((each) => !isMessage(each)) });
  const all = [own, ...(await Promise.all(mail.attachments.filter(isMessage).map(forwardedContent)))];
  return { text: all.map(({ text }) => text).join("\n\n"), files: all.flatMap(({ files }) => files) };
}
