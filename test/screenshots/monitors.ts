import { DAY, MINUTE, SECOND } from "../../protocol/time.ts";
import type { SampleSite } from "../support/sample-site.ts";
import type { Past } from "./past.ts";

const heartbeats = { "photo-backup": "Nightly backup", invoicer: "Send reminders", "podcast-feed": "Rebuild the feed" };
const canaries = { storefront: "Checkout", "recipe-box": "Front page", "trail-maps": "Tile server" };
const PROBE_MS = 10 * MINUTE;

/** Returns a night's runs of the jobs that they watch. */
export async function addHeartbeats(past: Past) {
  const pingUrls: string[] = [];
  for (const [slug, name] of Object.entries(heartbeats)) {
    const times = { periodSeconds: DAY / SECOND, graceSeconds: 7200 };
    const monitor = await past.api.createMonitor({ slug, kind: "heartbeat", name, ...times });
    if (monitor.kind === "heartbeat" && monitor.pingUrl) pingUrls.push(monitor.pingUrl);
    await past.settle(slug);
  }
  return async (minutes: number) => {
    for (const url of pingUrls) {
      await past.fetch(`${url}/start`);
      past.pass(minutes);
      await past.fetch(url);
    }
  };
}

/** Returns a way to go forward to a time, with every probe that falls due on the way. */
export async function addCanaries(past: Past, { url, marker }: SampleSite) {
  for (const [slug, name] of Object.entries(canaries)) {
    await past.api.createMonitor({
      slug,
      kind: "canary",
      name,
      url,
      markers: [marker],
      intervalSeconds: PROBE_MS / SECOND,
    });
  }
  let dueAt = past.now();
  return async (untilMs: number) => {
    for (; dueAt < untilMs; dueAt = past.now() + PROBE_MS) {
      past.skipTo(dueAt);
      for (const slug of Object.keys(canaries)) await past.settle(slug);
    }
    past.skipTo(untilMs);
  };
}
