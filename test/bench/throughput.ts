import { SECOND } from "../../protocol/time.ts";
import { type Figure, interleave, percentile, rounded, timed } from "./figure.ts";
import { startFloor } from "./floor.ts";
import { productOn, runnerOn, type Side, ticket } from "./side.ts";

const CLIENTS = 32;
const EACH_IN_A_BURST = 8;
const bursts = { warmUp: 2, rounds: 7 };
const slug = "busy";

/** Prepares a side, and gives the thing that each client does over and over. */
type Work = (side: Side) => Promise<(client: number) => Promise<unknown>>;

async function perSecond(work: (client: number) => Promise<unknown>): Promise<number> {
  async function repeat(_: unknown, client: number) {
    for (let done = 0; done < EACH_IN_A_BURST; done++) await work(client);
  }
  const { ms } = await timed(() => Promise.all(Array.from({ length: CLIENTS }, repeat)));
  return (CLIENTS * EACH_IN_A_BURST * SECOND) / ms;
}

const atHalfTheFloor = (target: string, works: Record<string, Work>): Figure => ({
  target,

  async measure(plane) {
    await using floor = await startFloor();
    const product = await productOn(plane);
    const rows = {};
    for (const [name, prepare] of Object.entries(works)) {
      const [onProduct, onFloor] = [await prepare(product), await prepare(floor)];
      const rates = await interleave(bursts, { product: () => perSecond(onProduct), floor: () => perSecond(onFloor) });
      const [rate, floorRate] = [percentile(rates.product, 0.5), percentile(rates.floor, 0.5)];
      rows[name] = {
        "a second": Math.round(rate),
        floor: Math.round(floorRate),
        "of the floor": rounded(rate / floorRate),
      };
    }
    return { rows, holds: Object.values(rows).every((row) => row["of the floor"] >= 0.5) };
  },
});

export const jobs = atHalfTheFloor("32 clients create, claim and complete at least half as many jobs as on the floor", {
  async jobs(side) {
    const { claim, complete } = await runnerOn(side, slug);
    return async () => {
      await side.api.createTicket({ slug, ...ticket, status: "Todo" });
      await complete(await claim());
    };
  },
});

export const signals = atHalfTheFloor("repeats of one alert, and pings, go at least half as fast as on the floor", {
  async "repeats of one alert"({ api }) {
    return () => api.raiseAlert({ title: "The disk is full", severity: "warning" });
  },

  /** A heartbeat for each client, since one takes only so many pings a minute. */
  async pings(side) {
    await side.openBoard(slug);
    const urls = [];
    for (let client = 0; client < CLIENTS; client++) urls.push(await side.addHeartbeat(slug, `Backup ${client}`));
    return async (client) => {
      const answer = await (await fetch(urls[client])).text();
      if (answer !== "OK") throw new Error(`A ping was answered "${answer}"`);
    };
  },
});
