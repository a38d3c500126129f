import { fit } from "../../runtime/fit.ts";
import { markedTitle, type Sender } from "./sender.ts";

const TEXT_CHARS = 4096;

/** With no `parse_mode`, Telegram reads no markup, so nothing needs escaping. */
export const telegram: Sender<"telegram"> = ({ url, token, chatId }, notification) => {
  const foot = `\n\n${notification.url}`;
  const text = fit(`${markedTitle(notification)}\n${notification.body}`, TEXT_CHARS - foot.length) + foot;
  return {
    url: `${url.replace(/\/$/, "")}/bot${token}/sendMessage`,
    body: JSON.stringify({ chat_id: chatId, text, link_preview_options: { is_disabled: true } }),
  };
};
