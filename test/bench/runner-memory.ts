import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { SECOND } from "../../protocol/time.ts";
import { descendantsOf, listProcesses } from "../support/processes.ts";
import { isStandIn } from "../support/stand-in.ts";
import type { Figure } from "./figure.ts";
import { createProse } from "./prose.ts";
import { startRunnerBoard } from "./runner-board.ts";

const MB = 1_000_000;
const OUTPUT_MB = 200;
/** V8 gives back what it no longer needs some seconds after a process falls quiet. */
const SETTLE_MS = 30 * SECOND;

/** A megabyte or just over of tools' results, from a line to a long file. */
function makeOutput(): string {
  const prose = createProse(1);
  let output = "";
  for (let at = 0; output.length < MB; at++) {
    const result = { type: "tool_result", tool_use_id: `toolu_${at}`, content: prose.text(10 ** (1 + (at % 4))) };
    output += `${JSON.stringify({ type: "user", message: { content: [result] } })}\n`;
  }
  return output;
}

/** A process with all that it has started, except the agent and what that has started. */
function weigh(pid: number, field: "bytes" | "peakBytes"): number {
  const all = listProcesses();
  const own = [
    ...all.filter((each) => each.pid === pid),
    ...descendantsOf(
      pid,
      all.filter((each) => !isStandIn(each)),
    ),
  ];
  // Between fork and exec a child shows its parent's memory, which they share.
  const apart = own.filter(({ words }, at) => at === 0 || String(words) !== String(own[0].words));
  return apart.reduce((sum, each) => sum + each[field], 0) / MB;
}

async function weighBareNode(): Promise<number> {
  const node = spawn(process.execPath, ["-e", "process.stdin.resume(); console.log()"]);
  await once(node.stdout, "data");
  const mb = weigh(Number(node.pid), "bytes");
  node.stdin.end();
  return mb;
}

export const runnerMemory: Figure = {
  target: "a runner holds under 90 MB when idle, and under 150 MB through 200 MB of output",

  async measure(plane) {
    const print = `for _ in $(seq ${OUTPUT_MB}); do cat "$HOME/output"; done`;
    const board = await startRunnerBoard(plane, { "README.md": "# Sample\n" }, print);
    let peak = 0;
    let sampling: NodeJS.Timeout | undefined;
    try {
      await writeFile(join(board.folder, "output"), makeOutput());
      await delay(SETTLE_MS);
      const idle = weigh(board.pid, "bytes");
      sampling = setInterval(() => {
        peak = Math.max(peak, weigh(board.pid, "peakBytes"));
      }, 50);
      await board.run();
      clearInterval(sampling);
      await delay(SETTLE_MS);
      const idleAgain = weigh(board.pid, "bytes");

      const figures = { idle, "peak through the output": peak, "idle again": idleAgain };
      const rows = Object.entries({ ...figures, "floor: Node, doing nothing": await weighBareNode() });
      return {
        rows: Object.fromEntries(rows.map(([name, mb]) => [name, { MB: Math.round(mb) }])),
        holds: idle < 90 && peak < 150,
      };
    } finally {
      clearInterval(sampling);
      await board.stop();
    }
  },
};
