import { vi } from "vitest";
import type { ControlPlane } from "../support/control-plane.ts";
import type { SampleSite } from "../support/sample-site.ts";

/** Monitor 1 is a canary that is down, 2 a canary that is up, and 3 a heartbeat with a run behind it. */
export async function fillBusyMonitors({ api }: ControlPlane, slug: string, site: SampleSite): Promise<void> {
  await api.createChannel({ type: "webhook", name: "Pager", url: site.pagerUrl });
  const canary = {
    slug,
    kind: "canary",
    url: site.url,
    intervalSeconds: 1,
    failuresToDown: 1,
    successesToUp: 1,
  } as const;
  await api.createMonitor({ ...canary, name: "Checkout", markers: ["Pay now"], intervalSeconds: 300 });
  await api.createMonitor({ ...canary, name: "Shop front", markers: [site.marker] });
  const { pingUrl } = await api.createMonitor({ slug, kind: "heartbeat", name: "Nightly backup", cron: "30 2 * * *" });
  await api.createMonitor({ slug, kind: "heartbeat", name: "Weekly sales report", periodSeconds: 604_800 });
  await fetch(`${pingUrl}/start`);
  await fetch(`${pingUrl}/0`, { method: "POST", body: "Dumped 14 tables, 2.1 GB\nUploaded to cold storage" });
  await vi.waitUntil(async () => (await api.listAlerts({ key: "monitor:1" })).items.length, 60_000);
}
