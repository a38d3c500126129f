/** Reports to a board what a runner would. */
import { createHash } from "node:crypto";
import type { Request } from "../../protocol/operations.ts";
import type { Past } from "./past.ts";

type Ending = Partial<Request<"completeRun">>;

const commitOf = (...parts: unknown[]) => createHash("sha1").update(parts.join()).digest("hex");
const checks = [
  { command: "npm run lint", exitCode: 0, output: "Checked 212 files." },
  { command: "npm test", exitCode: 0, output: "45 passed" },
];

export function playRunner({ api, pass, settle }: Past, slug: string) {
  async function start(kind = "agent") {
    const lease = await api.claim({ slug, runner: "workshop", kinds: [kind] });
    if (!lease) throw new Error(`No ${kind} job can start on ${slug}`);
    return { slug, id: lease.id, fence: lease.fence, token: lease.token };
  }

  async function run(kind: string, minutes: number, ending: Ending) {
    const lease = await start(kind);
    pass(minutes);
    await api.completeRun({ ...lease, outcome: "succeeded", ...ending });
    if (kind === "merge") await settle(slug);
  }

  /** The programmer pushes, the checks pass and the reviewer approves. */
  async function deliver(id: number, minutes: number, work: Ending & { diff?: string; review?: string }) {
    const { diff = "", review = "It does what the ticket asks, and a test shows it.", ...ending } = work;
    const [commit, base] = [commitOf(slug, id), commitOf(slug)];
    const change = { branch: `signalbox/${id}`, commit, commits: 2, files: 3, additions: 48, deletions: 9 };
    await run("agent", minutes, { change, report: { outcome: "done", summary: work.summary ?? "Done" }, ...ending });
    const evidence = { commit, base, forkPoint: base, conflicts: [], checks, protectedPaths: [], sandboxed: true };
    await run("check", 2, { result: { kind: "checked", evidence, diff: { text: diff, omitted: [] } } });
    const costUsd = Math.round((work.costUsd ?? 0) * 25) / 100;
    await run("agent", 3, { summary: review, report: { verdict: "approve", summary: review }, costUsd });
  }

  const merge = (id: number) => run("merge", 1, { result: { kind: "merged", commit: commitOf(slug, id, "merged") } });
  return { start, run, deliver, merge };
}
