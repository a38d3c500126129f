import { api, change } from "../api/queries.ts";

/** Why this browser cannot take a push, or null when it can. */
export function whyNoPush(): string | null {
  if (!isSecureContext) return "Browsers allow notifications only over https. Open Signalbox at an https address.";
  // Only iOS has `standalone`, and it offers push to Home Screen apps alone.
  if ("standalone" in navigator && !("PushManager" in window)) {
    return "On an iPhone or iPad (iOS 16.4 or later), tap Share, then Add to Home Screen, and open Signalbox from there.";
  }
  if (!("PushManager" in window)) return "This browser has no Web Push. Use another, or a channel such as ntfy.";
  if (Notification.permission === "denied") return "Notifications are blocked. Allow them in this site's settings.";
  return null;
}

/** All that subscribing needs, got beforehand: Safari asks for permission only straight from a tap. */
export async function prepareDevice() {
  const [{ publicKey }, { pushManager }] = await Promise.all([api.preparePush({}), navigator.serviceWorker.ready]);
  return { publicKey, pushManager };
}
export type Device = Awaited<ReturnType<typeof prepareDevice>>;

/** Subscribing again gives the same endpoint, and so the same channel. */
export async function subscribe({ publicKey, pushManager }: Device, name: string) {
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  return change("createChannel", { type: "web-push", name, url: subscription.endpoint, keys: { p256dh, auth } });
}
