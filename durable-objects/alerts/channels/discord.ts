import { fit } from "../../runtime/fit.ts";
import { markedTitle, type Sender } from "./sender.ts";

const CONTENT_CHARS = 2000;
const SUPPRESS_EMBEDS = 1 << 2;

const quote = (character: string) => character.replace(/[\\*_~`|<>#[\]()-]/, "\\$&");

export const discord: Sender<"discord"> = (destination, notification) => {
  const url = new URL(destination.url);
  // Without it, Discord answers before it has saved the message, and never says that it could not.
  url.searchParams.set("wait", "true");

  const head = `**${fit(markedTitle(notification), 600, { quote })}**\n`;
  const foot = `\n${notification.url}`;
  const content = head + fit(notification.body, CONTENT_CHARS - head.length - foot.length, { quote }) + foot;
  return { url, body: JSON.stringify({ content, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS }) };
};
