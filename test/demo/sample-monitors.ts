import { styleText } from "node:util";
import type { Notification } from "../../protocol/channels.ts";
import type { Client } from "../../protocol/client.ts";
import type { SampleSite } from "../support/sample-site.ts";

export function printPage({ title, url }: Notification): void {
  console.log(`  ${styleText("yellow", "Notification:")} ${title}\n  ${styleText("cyan", url)}`);
}

/** A canary on the site, a heartbeat that has had one run, and a channel that reaches this terminal. */
export async function createSampleMonitors(api: Client, slug: string, site: SampleSite, intervalSeconds: number) {
  await api.createChannel({ type: "webhook", name: "The demo's terminal", url: site.pagerUrl });
  const heartbeat = await api.createMonitor({
    slug,
    kind: "heartbeat",
    name: "Nightly stock count",
    cron: "0 3 * * *",
  });
  if (heartbeat.kind === "heartbeat" && heartbeat.pingUrl) {
    await fetch(heartbeat.pingUrl, { method: "POST", body: "Counted 214 items." });
  }
  return api.createMonitor({
    ...{ slug, kind: "canary", name: "Shop front", url: site.url, markers: [site.marker] },
    ...{ intervalSeconds, showsRevision: true, failuresToDown: 2, successesToUp: 1 },
  });
}
