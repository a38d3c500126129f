import { fitForSlack } from "../../runtime/fit.ts";
import { markedTitle, type Sender } from "./sender.ts";

export const slack: Sender<"slack"> = ({ url }, notification) => {
  const title = fitForSlack(markedTitle(notification));
  const sections = [title, fitForSlack(notification.body)].filter(Boolean).map((text) => {
    return { type: "section", text: { type: "plain_text", text, emoji: false } };
  });
  const link = { type: "mrkdwn", text: `<${fitForSlack(notification.url)}|Open in Signalbox>` };
  const blocks = [...sections, { type: "context", elements: [link] }];
  return { url, body: JSON.stringify({ text: title, mrkdwn: false, unfurl_links: false, blocks }) };
};
