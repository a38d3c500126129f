import { buildPushPayload } from "@block65/webcrypto-web-push";
import { DAY, SECOND } from "../../../protocol/time.ts";
import { fit, inJsonBytes } from "../../runtime/fit.ts";
import type { Sender } from "./sender.ts";

export const webPush: Sender<"web-push"> = async ({ url: endpoint, keys }, notification, pushKeys) => {
  const { id, kind, url, alerts } = notification;
  // A critical push stays on the screen until it is touched, which good news need not.
  const severity = kind === "resolved" ? "info" : notification.severity;
  const data = {
    // A push service need only take 4,096 bytes, encryption included.
    title: fit(notification.title, 600, inJsonBytes),
    body: fit(notification.body, 2400, inJsonBytes),
    url,
    severity,
    // On the device, the end of an alert takes the place of its beginning.
    tag: alerts.length === 1 ? `alert-${alerts[0]?.id}` : id,
  };
  const urgency = severity === "critical" ? "high" : "normal";
  // The sender's contact. Apple refuses one on localhost.
  const subject = url.startsWith("https:") ? new URL(url).origin : "mailto:signalbox@example.com";

  const { headers, body } = await buildPushPayload(
    { data, options: { ttl: DAY / SECOND, urgency } },
    { endpoint, keys, expirationTime: null },
    { subject, publicKey: pushKeys?.publicKey, privateKey: pushKeys?.privateKey },
  );
  return { url: endpoint, headers: headers as Record<string, string>, body };
};
