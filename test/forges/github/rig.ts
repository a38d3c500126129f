/** A board connected to a stand-in of its own. The test plays the runner, with real commits. */
import type { KeyObject } from "node:crypto";
import { rm } from "node:fs/promises";
import type { TestContext } from "vitest";
import type { Change } from "../../../protocol/changes.ts";
import type { Lease } from "../../../protocol/leases.ts";
import type { Policy } from "../../../protocol/policy.ts";
import type { ControlPlane } from "../../support/control-plane.ts";
import { createRepository, git, makeTempDir, writeFiles } from "../../support/repository.ts";
import { deliver, startStandIn } from "./stand-in.ts";

type Files = Record<string, string>;

export async function createRig(
  { api }: ControlPlane,
  { expect, onTestFinished }: TestContext,
  { appKey, ...policy }: Partial<Policy> & { appKey?: KeyObject } = {},
) {
  const folder = await makeTempDir();
  const { dir, origin } = await createRepository(folder);
  const github = await startStandIn(origin, appKey);
  const { slug } = await api.createBoard({ name: `Shop ${crypto.randomUUID()}` });
  onTestFinished(async () => {
    await api.deleteBoard({ slug });
    await github.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    expect(github.faults).toEqual([]);
  });
  await api.connectGitHub({ slug, ...github.connection });
  await api.updatePolicy({ slug, requireReview: false, leaseSeconds: 600, ...policy });
  const webhook = await api.getGitHubWebhook({ slug });
  const { id: ticketId } = await api.createTicket({
    slug,
    title: "Add a basket",
    status: "Todo",
    assignee: "programmer",
  });
  const branch = `signalbox/${ticketId}`;

  const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 100_000, interval: 200 });
  const change = async () => (await api.listChanges({ slug })).items[0];
  /** Spares the wait for the next poll. */
  const hint = async () => deliver(webhook, JSON.stringify({ sha: (await change()).head }));

  async function commitTo(target: string, files: Files, ...merging: string[]): Promise<string> {
    await git(dir, "fetch");
    await git(dir, "checkout", "--detach", (await github.tipOf(target)) || "origin/main");
    for (const other of merging) await git(dir, "merge", "--strategy-option=ours", `origin/${other}`);
    await writeFiles(dir, files);
    await git(dir, "add", "--all");
    await git(dir, "commit", "--message", "Change files");
    await git(dir, "push", "origin", `HEAD:refs/heads/${target}`);
    return git(dir, "rev-parse", "HEAD");
  }

  async function take(kind: string): Promise<Lease> {
    let lease: Lease | null = null;
    await eventually(async () => (lease ??= await api.claim({ slug, runner: "laptop", kinds: [kind] }))).not.toBeNull();
    return lease as unknown as Lease;
  }
  const finish = ({ id, fence }: Lease, fields: object = {}) =>
    api.completeRun({ slug, id, fence, outcome: "succeeded", ...fields });

  /** Does the executor's next job, and gives its brief. */
  async function work(files: Files = { "basket.txt": "empty\n" }, ...merging: string[]) {
    const lease = await take("agent");
    const commit = await commitTo(branch, files, ...merging);
    await finish(lease, { change: { branch, commit, commits: 1, files: 1, additions: 1, deletions: 0 } });
    return { commit, brief: lease.brief };
  }

  async function passChecks(): Promise<void> {
    const lease = await take("check");
    const [{ head: commit }, base] = [await change(), await github.tipOf("main")];
    const checks = [{ command: "npm test", exitCode: 0, output: "" }];
    const evidence = { commit, base, forkPoint: base, checks, conflicts: [], protectedPaths: [], sandboxed: true };
    await finish(lease, { result: { kind: "checked", evidence, diff: { text: "", omitted: [] } } });
  }

  const unmet = async () => (await change()).gate.filter(({ met }) => !met).map(({ message }) => message);

  return {
    ...{ api, slug, ticketId, branch, origin, github, webhook },
    ...{ eventually, change, hint, commitTo, take, finish, work, passChecks, unmet },
    until: (expected: Partial<Record<keyof Change, unknown>>) => eventually(change).toMatchObject(expected),
    /** A change with nothing in the way of its merge. */
    async ready(): Promise<Change> {
      await work();
      await passChecks();
      await eventually(unmet).toEqual([]);
      return change();
    },
    merge: ({ id, head }: Change) => api.mergeChange({ slug, id, commit: head }),
    repairs: async () => (await api.listJobs({ slug })).items.filter(({ cause }) => cause.kind === "repair"),
    status: async () => (await api.getTicket({ slug, id: ticketId })).status,
    filesOnMain: async () => (await git(origin, "ls-tree", "--name-only", "main")).split("\n"),
  };
}
