/** Caches nothing, so neither an old status nor an old dashboard can ever be shown as the present one. */
import offlinePage from "./offline.html?raw";

declare const self: ServiceWorkerGlobalScope;

interface Push {
  title: string;
  body?: string;
  url?: string;
  tag?: string;
  severity?: string;
}

self.addEventListener("install", (event) => event.waitUntil(self.skipWaiting()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  if (event.request.mode !== "navigate") return;
  const sayOffline = () => new Response(offlinePage, { status: 503, headers: { "Content-Type": "text/html" } });
  event.respondWith(fetch(event.request).catch(sayOffline));
});

self.addEventListener("push", (event) => event.waitUntil(show(readPush(event))));

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});

/** iOS takes the permission away after pushes that show nothing, so even one that cannot be read is shown. */
function readPush({ data }: PushEvent): Push {
  const text = data?.text() ?? "";
  try {
    return { title: "Signalbox", ...JSON.parse(text) };
  } catch {
    return { title: "Signalbox", body: text };
  }
}

function show({ title, body, url = "/", tag, severity }: Push): Promise<void> {
  // Without `renotify`, one that replaces another with its tag makes no sound.
  const urgency = { renotify: Boolean(tag), requireInteraction: severity === "critical" };
  return self.registration.showNotification(title, { body, tag, icon: "/icon-192.png", data: url, ...urgency });
}

async function open(url: string): Promise<void> {
  const [window] = await self.clients.matchAll({ type: "window" });
  await (window ? Promise.all([window.navigate(url), window.focus()]) : self.clients.openWindow(url));
}
