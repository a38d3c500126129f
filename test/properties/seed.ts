import * as fc from "fast-check";

/** The same cases every time, unless asked for others: `SEED=17 npm test -- test/properties`. */
export const holds = <Values>(property: fc.Property<Values>, numRuns = 300) =>
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns });
