import { fit, markedTitle, type Sender } from "./sender.ts";

const SECTION_CHARS = 3000;

/** Without these, no text can become a mention or a disguised link. */
const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const quoted = (text: string) => fit(text, SECTION_CHARS, { quote: (character) => entities[character] ?? character });

export const slack: Sender<"slack"> = ({ url }, notification) => {
  const title = quoted(markedTitle(notification));
  const sections = [title, quoted(notification.body)].filter(Boolean).map((text) => {
    return { type: "section", text: { type: "plain_text", text, emoji: false } };
  });
  const link = { type: "mrkdwn", text: `<${quoted(notification.url)}|Open in Signalbox>` };
  const blocks = [...sections, { type: "context", elements: [link] }];
  return { url, body: JSON.stringify({ text: title, mrkdwn: false, unfurl_links: false, blocks }) };
};
