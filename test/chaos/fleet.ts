import { setTimeout as delay } from "node:timers/promises";
import { type RunnerSettings, spawnRunner } from "../support/built-runner.ts";
import { listProcesses } from "../support/processes.ts";
import { isStandIn } from "../support/stand-in.ts";

/** Runner processes. One that is killed comes back on the same state folder; one that ends by itself does not. */
export function startFleet(size: number, settings: Omit<RunnerSettings, "name">) {
  const crashes: string[] = [];
  const runners = Array.from({ length: size }, (_, index) => start(index));

  function start(index: number) {
    const name = `runner-${index + 1}`;
    const runner = { ...spawnRunner({ ...settings, name }), isUp: true };
    void runner.ended.then(([code]) => {
      if (runner.isUp) crashes.push(`${name} ended by itself, with code ${code}.`);
      runner.isUp = false;
    });
    return runner;
  }

  function end(index: number, signal: NodeJS.Signals) {
    runners[index].isUp = false;
    return runners[index].stop(signal);
  }

  return {
    crashes,
    /** The runners that have an agent at this moment. */
    working(): number[] {
      const parents = new Set(listProcesses().flatMap((each) => (isStandIn(each) ? each.parent : [])));
      return runners.flatMap(({ pid, isUp }, index) => (isUp && parents.has(pid) ? index : []));
    },
    /** False if it was dead already. */
    async kill(index: number, deadMs: number): Promise<boolean> {
      if (!runners[index].isUp) return false;
      await end(index, "SIGKILL");
      await delay(deadMs);
      runners[index] = start(index);
      return true;
    },
    stop: () => Promise.all(runners.map((_, index) => end(index, "SIGTERM"))),
  };
}
