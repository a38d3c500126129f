import { beforeAll, expect, test } from "vitest";
import { neverSeen, rare } from "./coverage.ts";
import type { Outcome } from "./simulate.ts";
import { failuresIn, runTrials, seedsFrom } from "./trials.ts";

const short = { seed: 7, steps: 500 };
let outcomes: Outcome[];

// In one thread, so that anything which a run left behind would show in the short seed's second run.
beforeAll(async () => {
  outcomes = await runTrials([short, ...seedsFrom(1, 3, 4000), short], { keepGoing: true });
}, 600_000);

test("every promise holds through the faults, and all work finishes after them", () => {
  expect(failuresIn(outcomes)).toEqual([]);
});

test("every fault strikes and every state is reached, apart from those that take many seeds", () => {
  expect(neverSeen(outcomes).filter((what) => !rare.includes(what))).toEqual([]);
});

test("a seed gives the same history every time, and another seed another", () => {
  expect(outcomes.at(-1)).toEqual(outcomes[0]);
  expect(new Set(outcomes.map(({ digest }) => digest)).size).toBe(4);
});
