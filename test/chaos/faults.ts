import { setTimeout as delay } from "node:timers/promises";
import type { startProxy } from "../runner/proxy.ts";
import { until } from "../support/until.ts";
import type { startFleet } from "./fleet.ts";
import type { Fault } from "./schedule.ts";
import type { startServer } from "./server.ts";

interface Victims {
  server: Awaited<ReturnType<typeof startServer>>;
  proxy: Awaited<ReturnType<typeof startProxy>>;
  fleet: ReturnType<typeof startFleet>;
  isFinished(): Promise<boolean>;
}

/** Resolves once the fault has passed, with whether it found its victim. */
export async function inflict(fault: Fault, { server, proxy, fleet, isFinished }: Victims): Promise<boolean> {
  const { kind, runner, delayMs, lastsMs } = fault;
  await delay(delayMs);
  switch (kind) {
    case "kill a runner":
      return fleet.kill(runner, lastsMs);
    case "kill a runner whose agent is working": {
      const look = async () => {
        const working = fleet.working();
        return working.length > 0 || (await isFinished()) ? working : null;
      };
      const working = await until("an agent is working", look);
      return working.length > 0 && fleet.kill(working[runner % working.length], lastsMs);
    }
    case "kill workerd":
      await server.killWorkerd();
      return true;
    case "cut every connection":
      proxy.cut();
      return true;
    case "lose requests":
    case "lose replies": {
      let hits = 0;
      const lose = () => {
        hits++;
        return kind === "lose requests" ? "refuse" : "lose-reply";
      };
      proxy.fault = lose;
      await delay(lastsMs);
      if (proxy.fault === lose) proxy.fault = () => undefined;
      return hits > 0;
    }
  }
}
