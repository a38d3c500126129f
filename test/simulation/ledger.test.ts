import { expect, test } from "vitest";
import { simulate } from "./simulate.ts";

// SEED=17 npm test -- test/simulation runs one seed again.
const seeds = process.env.SEED ? [Number(process.env.SEED)] : [1, 2, 3];

test.each(seeds)("the ledger keeps its invariants through chaos from seed %i", (seed) => {
  const endings = simulate(seed, 1500);
  expect(Object.keys(endings)).toEqual(
    expect.arrayContaining(["succeeded", "retryable", "deferred", "unknown", "cancelled"]),
  );
});

test("a seed gives the same history every time", () => {
  expect(simulate(7, 200)).toEqual(simulate(7, 200));
});

test.each([
  ["an agent's lease is not checked", (behaviour) => ({ ...behaviour, admit() {} }), "a stale or repeated"],
  [
    "leases never expire",
    (behaviour) => ({ ...behaviour, chores: behaviour.chores.slice(1) }),
    "every open job has a deadline",
  ],
])("the simulation notices when %s", (_, sabotage, promise) => {
  expect(() => simulate(1, 2500, sabotage)).toThrow(promise);
});
