import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { fail } from "../../cli/launcher.js";
import { plural } from "../../protocol/words.ts";
import { faults, neverSeen, states, totalOf } from "./coverage.ts";
import type { Outcome } from "./simulate.ts";
import { failuresIn, runTrials, seedsFrom } from "./trials.ts";

const FULL = { seeds: 200, steps: 5000 };

const figure = (number: number) => number.toLocaleString("en");

/** `npm run simulate [-- --seed FIRST --seeds COUNT --steps EACH]`. A seed with no count is run alone. */
export async function main(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ args, options: { seed: text, seeds: text, steps: text } });
  const whole = (flag: keyof typeof values, otherwise: number) => {
    const number = Number(values[flag] ?? otherwise);
    return Number.isSafeInteger(number) && number > 0 ? number : fail(`--${flag} takes a whole number from 1.`);
  };
  const trials = seedsFrom(whole("seed", 1), whole("seeds", values.seed ? 1 : FULL.seeds), whole("steps", FULL.steps));

  const startedAt = performance.now();
  const outcomes = await runTrials(trials, { threads: availableParallelism(), keepGoing: true, onOutcome: report });
  printTotals(outcomes, (performance.now() - startedAt) / 1000);

  const failures = failuresIn(outcomes);
  if (failures.length > 0) fail(failures.join("\n\n"));
  const isFull = trials.length * trials[0].steps >= FULL.seeds * FULL.steps;
  if (isFull && neverSeen(outcomes).length > 0) fail(`These never came about: ${neverSeen(outcomes).join(", ")}.`);
  console.log("Every promise held.");
}

function report({ seed, allSteps, digest, failure }: Outcome): void {
  console.log(`Seed ${seed}: ${figure(allSteps)} steps, history ${digest.slice(0, 8)}. ${failure ?? ""}`.trim());
}

function printTotals(outcomes: Outcome[], seconds: number): void {
  for (const [heading, sightings] of Object.entries({ Faults: faults, States: states })) {
    console.log(`\n${heading}`);
    for (const what of sightings) console.log(`${figure(totalOf(outcomes, what)).padStart(10)}  ${what}`);
  }
  const sum = (field: "steps" | "allSteps") => figure(outcomes.reduce((total, outcome) => total + outcome[field], 0));
  const size = `${plural(outcomes.length, "seed")}, ${sum("steps")} steps with faults and ${sum("allSteps")} in all`;
  console.log(`\n${size}, in ${Math.round(seconds)} s.`);
}
