import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { CommandFailure } from "../../cli/failure.ts";
import type { Notification } from "../../protocol/channels.ts";
import type { Client } from "../../protocol/client.ts";
import type { SampleSite } from "../support/sample-site.ts";

const DEADLINE_MS = 60_000;
const POLL_MS = 250;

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
    ...{ intervalSeconds, failuresToDown: 2, successesToUp: 1 },
  });
}

/** Takes the site down and brings it back, and fails unless each is noticed and told. */
export async function checkCanary(api: Client, slug: string, id: number, site: SampleSite): Promise<void> {
  const isIn = async (state: string) => (await api.getMonitor({ slug, id })).state === state;
  const wasTold = (state: string) =>
    site.pages.some(({ alerts }) =>
      alerts.some((alert) => alert.state === state && alert.title.includes("Shop front")),
    );

  await until("The canary did not find the site up.", () => isIn("up"));
  console.log(`\n${styleText("bold", "Taking the sample site down")}`);
  site.setUp(false);
  await until("Nobody was told that the site is down.", async () => wasTold("firing") && isIn("down"));
  console.log(styleText("bold", "Bringing it back"));
  site.setUp(true);
  await until("Nobody was told that the site is back.", async () => wasTold("resolved") && isIn("up"));
}

async function until(failure: string, holds: () => Promise<boolean>): Promise<void> {
  const giveUp = AbortSignal.timeout(DEADLINE_MS);
  while (!(await holds())) {
    if (giveUp.aborted) throw new CommandFailure(failure);
    await sleep(POLL_MS);
  }
}
