import { api, refresh } from "../api/queries.ts";

/** Why this browser cannot take a push, or null when it can. */
export function whyNoPush(): string | null {
  if (!isSecureContext) return "Browsers allow notifications only over https. Open Signalbox at an https address.";
  // Only Safari has `standalone`, and on iOS it offers push to Home Screen apps alone.
  if ("standalone" in navigator && !("PushManager" in window)) {
    return "To be notified on an iPhone or iPad (iOS 16.4 or later), tap Share, then Add to Home Screen, and open Signalbox from there.";
  }
  if (!("PushManager" in window)) return "This browser has no Web Push. Use another, or a channel such as ntfy.";
  if (Notification.permission === "denied") {
    return "This browser blocks notifications. Allow them in its settings for this site, then reload.";
  }
  return null;
}

/** All that subscribing needs, got beforehand: Safari asks for permission only straight from a tap. */
export async function prepareDevice() {
  // Not `ready`, which never settles where a service worker is refused, and would hold up every refresh.
  const { pushManager } = await navigator.serviceWorker.register("/sw.js");
  const { publicKey } = await api.preparePush({});
  const earlier = await pushManager.getSubscription();
  // One from an earlier Signalbox at this address would make the browser refuse a new one.
  if (earlier && keyOf(earlier) !== publicKey) await earlier.unsubscribe();
  return { publicKey, pushManager };
}
type Device = Awaited<ReturnType<typeof prepareDevice>>;

function keyOf({ options }: PushSubscription): string {
  const bytes = new Uint8Array(options.applicationServerKey ?? new ArrayBuffer(0));
  return btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

/** No reply holds a channel's endpoint, so the browser remembers which channel its subscription became. */
const storageKey = ({ endpoint }: PushSubscription) => `channel:${endpoint}`;

export async function findOwnChannel({ pushManager }: Device) {
  const subscription = await pushManager.getSubscription();
  if (!subscription) return null;
  const id = Number(localStorage.getItem(storageKey(subscription)));
  return (await api.listChannels({})).items.find((each) => each.id === id && each.type === "web-push") ?? null;
}

/** Subscribing again gives the same endpoint, and so the same channel. */
export async function subscribe({ publicKey, pushManager }: Device, person: string): Promise<void> {
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  const name = `${person}'s ${/iPhone|iPad|Android|Mac|Windows/.exec(navigator.userAgent)?.[0] ?? "browser"}`;
  const channel = await api.createChannel({
    type: "web-push",
    name,
    url: subscription.endpoint,
    keys: { p256dh, auth },
  });
  localStorage.setItem(storageKey(subscription), String(channel.id));
  await refresh();
}
