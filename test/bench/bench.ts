/** `npm run bench [-- figure…]`: measures the built Worker under workerd, and fails if a figure misses its target. */
import { availableParallelism, cpus, loadavg } from "node:os";
import { startControlPlane } from "../support/control-plane.ts";
import { dashboard } from "./dashboard.ts";
import { day } from "./day/day.ts";
import type { Figure } from "./figure.ts";
import { importing } from "./import.ts";
import { largeBoard } from "./large-board.ts";
import { manyBoards, pickUp } from "./pick-up.ts";
import { recall } from "./recall.ts";
import { runnerMemory } from "./runner-memory.ts";
import { runnerStart } from "./runner-start.ts";
import { jobs, signals } from "./throughput.ts";

const figures: Record<string, Figure> = {
  "pick-up": pickUp,
  jobs,
  "large-board": largeBoard,
  "many-boards": manyBoards,
  signals,
  "runner-start": runnerStart,
  "runner-memory": runnerMemory,
  day,
  import: importing,
  recall,
  dashboard,
};

/** As `docs/performance.md` has it. */
function toMarkdown(rows: Record<string, object>): string {
  const columns = [...new Set(Object.values(rows).flatMap(Object.keys))];
  const line = (cells: unknown[]) => `| ${cells.join(" | ")} |`;
  const body = Object.entries(rows).map(([name, row]) => line([name, ...columns.map((column) => row[column])]));
  return [line(["", ...columns]), `${"|---".repeat(columns.length + 1)}|`, ...body].join("\n");
}

export async function main(names: string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(figures, name));
  if (unknown) {
    console.error(`There is no figure "${unknown}". Choose from: ${Object.keys(figures).join(", ")}.`);
    process.exitCode = 1;
    return;
  }
  const machine = `${availableParallelism()} × ${cpus()[0]?.model}, Node ${process.versions.node}`;
  console.log(`${machine}, load ${loadavg()[0].toFixed(1)}`);

  for (const name of names.length > 0 ? names : Object.keys(figures)) {
    const { target, start = startControlPlane, measure } = figures[name];
    console.log(`\n${name}: ${target}`);
    const plane = await start();
    const { rows, holds } = await measure(plane).finally(plane.stop);
    console.log(toMarkdown(rows));
    console.log(holds ? "It holds." : "It does NOT hold.");
    if (!holds) process.exitCode = 1;
  }
}
