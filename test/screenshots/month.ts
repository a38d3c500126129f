import { slugify } from "../../protocol/fields.ts";
import { DAY } from "../../protocol/time.ts";
import { addHeartbeats } from "./monitors.ts";
import type { Past } from "./past.ts";
import { playRunner } from "./played-runner.ts";
import { chores, projects } from "./projects.ts";

/** How many tickets were finished on each day, the earliest first. */
export const pace = [1, 2, 2, 3, 1, 1, 2, 3, 4, 2, 3, 2, 1, 2, 4, 3, 5, 4, 3, 1, 2, 5, 4, 6, 4, 5, 2, 3, 6];
const mishaps = ["overloaded", "rate-limited", "overloaded", "connection-lost"];

/** Uneven, and the same every time: a number from 0 to 1 for each count. */
const scatter = (count: number) => (count * 0.618034) % 1;

export async function liveThroughMonth(past: Past, startMs: number): Promise<void> {
  const { api } = past;
  const boards = Object.entries(projects).map(([name, work]) => ({ name, slug: slugify(name), work, done: 0 }));
  for (const { name, slug } of boards) {
    await api.createBoard({ name, slug, repository: `github.com/owner/${slug}` });
    await api.updatePolicy({
      slug,
      leaseSeconds: 3600,
      backoffSeconds: 0,
      autoMerge: true,
      maxConcurrentRuns: 4,
      runBudgetUsd: 3,
    });
  }

  // Triage would put jobs of its own among those that are played here.
  await api.updateAlertSettings({ routes: [{ severity: "warning", action: "notify" }] });
  const runNightlyJobs = await addHeartbeats(past);
  let count = 0;
  for (const [day, tickets] of pace.entries()) {
    past.skipTo(startMs + day * DAY);
    await runNightlyJobs(2 + 3 * scatter(day));
    for (let made = 0; made < tickets; made++, count++) {
      const board = boards[count < boards.length ? count : Math.floor(scatter(count) ** 2.2 * 12)];
      const { slug, work } = board;
      const title = work[board.done] ?? chores[(board.done + slug.length) % chores.length];
      board.done++;

      const { id } = await api.createTicket({ slug, title, status: "Todo", assignee: "programmer" });
      const runner = playRunner(past, slug);
      if (count % 7 === 3) {
        await runner.run("agent", 4, { outcome: "retryable", reason: mishaps[count % mishaps.length], costUsd: 0.22 });
      }
      if (count % 9 === 5) {
        await runner.run("agent", 25, { outcome: "permanent", reason: "turn-limit", costUsd: 1.9 });
        past.pass(60);
        await api.retryTicket({ slug, id });
      }
      const size = scatter(count * count) ** 2;
      await runner.deliver(id, 4 + 45 * size, { summary: "Done", costUsd: Math.round(35 + 260 * size) / 100 });
      await runner.merge(id);
    }
  }
  past.skipTo(startMs + pace.length * DAY);
  await runNightlyJobs(3);
}
