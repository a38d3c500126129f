import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { git } from "../support/repository.ts";
import { type Figure, percentile, timed } from "./figure.ts";
import { createProse } from "./prose.ts";
import { startRunnerBoard } from "./runner-board.ts";

const FILES = 5000;
const RUNS = 11;

function makeFiles() {
  const prose = createProse(1);
  const paths = Array.from({ length: FILES }, (_, at) => `part-${at % 20}/module-${at % 500}/file-${at}.txt`);
  const instructions = ["CLAUDE.md", ".agents/preamble.md", ".agents/programmer/SKILL.md"];
  const texts = [...paths, ...instructions].map((path) => [path, prose.text(500)]);
  return { ...Object.fromEntries(texts), ".agents/signalbox.json": "{}" };
}

const summary = (samples: number[]) => ({
  "p50 ms": Math.round(percentile(samples, 0.5)),
  "slowest ms": Math.round(Math.max(...samples)),
});

export const runnerStart: Figure = {
  target: "from the lease to `claude` started takes under 1 s, in a warm repository of 5,000 files",

  async measure(plane) {
    const board = await startRunnerBoard(plane, makeFiles(), ': >"$HOME/started"');
    const [worktree, starts, floors] = [join(board.folder, "floor"), [], []];
    try {
      await board.run();
      for (let round = 0; round < RUNS; round++) {
        const { startedAt } = await board.run();
        starts.push((await stat(join(board.folder, "started"))).mtimeMs - Date.parse(startedAt));

        const floor = await timed(async () => {
          await git(board.repository.dir, "worktree", "add", "--force", "--detach", worktree);
          await execa("/bin/sh", ["-c", ":"], { cwd: worktree });
        });
        floors.push(floor.ms);
        await rm(worktree, { recursive: true });
      }
    } finally {
      await board.stop();
    }
    const rows = { "lease to claude": summary(starts), "floor: git worktree add, and a spawn": summary(floors) };
    return { rows, holds: percentile(starts, 0.5) < 1000 };
  },
};
