import type { ControlPlane } from "../support/control-plane.ts";

/** One thing that is measured, on a control plane of its own. */
export interface Figure {
  target: string;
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
