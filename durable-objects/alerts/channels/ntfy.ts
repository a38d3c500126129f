import { fit, inJsonBytes } from "../../runtime/fit.ts";
import type { Sender } from "./sender.ts";

/** ntfy turns a message of 4,096 bytes or more into an attachment. */
const MESSAGE_BYTES = 4000;

const looks = {
  critical: { priority: 5, tags: ["rotating_light"] },
  warning: { priority: 4, tags: ["warning"] },
  info: { priority: 3, tags: [] },
  resolved: { priority: 3, tags: ["white_check_mark"] },
};

/** As JSON, which goes to the server's root and not to the topic, since headers cannot carry all text. */
export const ntfy: Sender<"ntfy"> = ({ url, token }, { kind, severity, title, body, url: click }) => {
  const root = new URL(url);
  const path = root.pathname.replace(/\/$/, "").split("/");
  const topic = path.pop();
  root.pathname = `${path.join("/")}/`;

  const words = { title: fit(title, 1000, inJsonBytes), message: fit(body || title, MESSAGE_BYTES, inJsonBytes) };
  return {
    url: root,
    headers: token ? { Authorization: `Bearer ${token}` } : undefined,
    body: JSON.stringify({ topic, ...words, click, ...looks[kind === "resolved" ? kind : severity] }),
  };
};
