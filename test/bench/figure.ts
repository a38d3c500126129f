import type { ControlPlane } from "../support/control-plane.ts";

/** One thing that is measured, on a control plane of its own. */
export interface Figure {
  target: string;
  /** For a figure that needs more than the built Worker as it is. */
  start?(): Promise<ControlPlane>;
  measure(plane: ControlPlane): Promise<{ rows: Record<string, object>; holds: boolean }>;
}

export async function timed<Value>(work: () => Promise<Value>): Promise<{ value: Value; ms: number }> {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

export const percentile = (samples: number[], share: number) =>
  samples.toSorted((one, other) => one - other)[Math.floor(share * (samples.length - 1))];

export const rounded = (value: number) => Number(value.toFixed(2));

/**
 * Samples each in turn, so that other work on the machine slows them all alike. What a side does after it has answered,
 * such as delivering its outbox, slows the next sample; so a turn can be several in a row, and the side pays for it itself.
 */
export async function interleave<Name extends string, Sample>(
  { warmUp, rounds, inARow = 1 }: { warmUp: number; rounds: number; inARow?: number },
  samplers: Record<Name, (round: number) => Promise<Sample>>,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(samplers) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let first = 0; first < warmUp + rounds; first += inARow) {
    for (const name of names) {
      for (let round = first; round < first + inARow; round++) {
        const sample = await samplers[name](round);
        if (round >= warmUp) samples[name].push(sample);
      }
    }
  }
  return samples as Record<Name, Sample[]>;
}
