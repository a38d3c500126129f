import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { root } from "../../scripts/tools.ts";
import { bundle, type Mutation } from "./bundle.ts";
import type { Outcome, Trial } from "./simulate.ts";

interface Options {
  threads?: number;
  mutation?: Mutation;
  /** Goes on with the other seeds after one has failed. */
  keepGoing?: boolean;
  onOutcome?(outcome: Outcome): void;
}

export const seedsFrom = (first: number, count: number, steps: number): Trial[] =>
  Array.from({ length: count }, (_, index) => ({ seed: first + index, steps }));

const howToReplay = ({ seed, steps }: Trial) => `Replay it: npm run simulate -- --seed ${seed} --steps ${steps}`;

export const failuresIn = (outcomes: Outcome[]) =>
  outcomes
    .filter(({ failure }) => failure)
    .map((outcome) => `Seed ${outcome.seed}, step ${outcome.allSteps}: ${outcome.failure}\n${howToReplay(outcome)}`);

/** Runs each trial in a thread, whose clock and network it can take over. */
export async function runTrials(trials: Trial[], { threads = 1, mutation, keepGoing, onOutcome }: Options = {}) {
  const folder = await mkdtemp(join(tmpdir(), "signalbox-simulation-"));
  const script = join(folder, "simulation.mjs");
  const waiting = [...trials];
  const outcomes: Outcome[] = [];

  async function work(): Promise<void> {
    const thread = new Worker(script, { workerData: { root }, execArgv: ["--disable-warning=ExperimentalWarning"] });
    try {
      for (let trial = waiting.shift(); trial; trial = waiting.shift()) {
        thread.postMessage(trial);
        const [outcome] = await once(thread, "message").catch((cause) => {
          waiting.length = 0;
          throw new Error(`Seed ${trial.seed} crashed its thread. ${howToReplay(trial)}`, { cause });
        });
        outcomes.push(outcome);
        onOutcome?.(outcome);
        if (outcome.failure && !keepGoing) waiting.length = 0;
      }
    } finally {
      await thread.terminate();
    }
  }

  try {
    await bundle(script, mutation);
    await Promise.all(Array.from({ length: Math.min(threads, trials.length) }, work));
    return outcomes;
  } finally {
    await rm(folder, { recursive: true });
  }
}
