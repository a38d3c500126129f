import { HOUR, MINUTE, SECOND } from "../../../protocol/time.ts";
import { PAGER, STANDBY } from "../outside/channels.ts";
import { GITHUB } from "../outside/github.ts";
import type { World } from "../world.ts";

/** The faults that strike a whole part. Those of one request, alarm or run are where these are made. */
export async function playWeather({ fate, network, hosts }: World): Promise<void> {
  const { dice, clock } = fate;
  const takeDown = (destinations: string[], mostMs: number) => {
    const durationMs = dice.between(10 * SECOND, mostMs);
    for (const destination of destinations) network.takeDown(destination, durationMs);
  };

  while (!fate.isCalm) {
    const busy = Object.values(hosts).filter(({ isBusy }) => isBusy);
    if (busy.length > 0 && fate.strikes("eviction in the middle of work", 0.3)) dice.pick(busy).evict();
    if (fate.strikes("eviction", 0.15)) dice.pick(Object.values(hosts)).evict();
    if (fate.strikes("outage of an object", 0.02)) takeDown([dice.pick(Object.keys(hosts))], 2 * MINUTE);
    if (fate.strikes("outage of D1", 0.015)) takeDown(["d1"], 5 * MINUTE);
    if (fate.strikes("outage of GitHub", 0.015)) takeDown([GITHUB], 3 * MINUTE);
    if (fate.strikes("outage of a channel", 0.02)) takeDown([PAGER], 5 * MINUTE);
    if (fate.strikes("outage of every channel", 0.006)) takeDown([PAGER, STANDBY], 45 * MINUTE);
    if (fate.strikes("hours with everything off", 0.004)) clock.now += dice.between(HOUR, 8 * HOUR);
    await fate.pause(0, 20 * SECOND);
  }
}
