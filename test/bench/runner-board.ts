import { rm } from "node:fs/promises";
import { spawnRunner } from "../support/built-runner.ts";
import type { ControlPlane } from "../support/control-plane.ts";
import { createRepository, makeTempDir } from "../support/repository.ts";
import { writeStandIn } from "../support/stand-in.ts";
import { until } from "../support/until.ts";

const slug = "runner";

/** A board with the built runner, on a repository of `files`. Its agent does `work`, a line of shell. */
export async function startRunnerBoard({ api, url }: ControlPlane, files: Record<string, string>, work: string) {
  const folder = await makeTempDir();
  const repository = await createRepository(folder, { files });
  await api.createBoard({ name: slug });
  const { token } = await api.createToken({ name: "bench", role: "runner", board: slug });
  const claude = await writeStandIn(folder, work);
  const runner = spawnRunner({ url, token, name: "bench", repo: repository.dir, claude, folder });
  await until("the runner checks in", async () => (await api.listRunners({ slug })).items[0]);

  return {
    folder,
    repository,
    pid: runner.pid,
    /** Resolves with a new ticket's run, once that has succeeded. */
    async run() {
      const { id } = await api.createTicket({ slug, title: "Work", status: "Todo", assignee: "programmer" });
      const run = await until("the run ends", async () =>
        (await api.listRuns({ slug, ticketId: id })).items.find((it) => it.endedAt),
      );
      if (run.state !== "succeeded") throw new Error(`The run ended as ${run.reason}: ${run.summary}`);
      return run;
    },
    async stop() {
      await runner.stop();
      await rm(folder, { recursive: true });
    },
  };
}
