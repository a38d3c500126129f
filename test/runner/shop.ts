import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Change, ChangeState } from "../../protocol/changes.ts";
import { git, writeFiles } from "../support/repository.ts";
import { type Rig, until } from "./rig.ts";

/** Contents by path; null deletes the file. */
type Edits = Record<string, string | null>;

export type Shop = ReturnType<typeof openShop>;

/** Plays the executor and the person on a rig's board, with real git and no model. */
export function openShop({ api, slug, dir, repository, origin, status }: Rig) {
  /** A commit for each of `commits`, on top of `start`. */
  async function pushTo(branch: string, commits: Edits[], start = branch): Promise<string> {
    const clone = join(dir, randomUUID());
    await git(dir, "clone", "--branch", start, repository.origin, clone);
    for (const edits of commits) {
      for (const [path, content] of Object.entries(edits)) {
        await (content === null ? git(clone, "rm", path) : writeFiles(clone, { [path]: content }));
      }
      await git(clone, "add", "--all");
      await git(clone, "commit", "--message", `Edit ${Object.keys(edits).join(", ")}`);
    }
    await git(clone, "push", "origin", `HEAD:refs/heads/${branch}`);
    return git(clone, "rev-parse", "HEAD");
  }

  const changeOnce = (ticketId: number, holds: (change: Change) => unknown) =>
    until(async () => {
      const [change] = (await api.listChanges({ slug, ticketId })).items;
      return change && holds(change) ? change : undefined;
    });

  return {
    changeOnce,
    pushTo: (branch: string, edits: Edits) => pushTo(branch, [edits]),

    /** Files a ticket and does its work, claiming that all is well. Before the runner starts, which would take the job. */
    async deliver(...commits: Edits[]): Promise<number> {
      const { id } = await api.createTicket({ slug, title: "Do it", assignee: "programmer", status: "Todo" });
      const lease = await until(() => api.claim({ slug, runner: "by-hand" }));
      if (lease.brief.kind !== "agent") throw new Error(`The job is a ${lease.brief.kind}.`);
      const branch = lease.brief.branch.name;
      const commit = await pushTo(branch, commits, "main");
      const report = { outcome: "done" as const, summary: "All the tests pass." };
      const change = { branch, commit, commits: commits.length, files: 1, additions: 1, deletions: 0 };
      await api.completeRun({ slug, id: lease.id, fence: lease.fence, outcome: "succeeded", report, change });
      return id;
    },

    checked: (ticketId: number) => changeOnce(ticketId, ({ evidence, head }) => evidence?.commit === head),
    /** Waits until a person could merge it with no reason given. */
    ready: (ticketId: number, head?: string) =>
      changeOnce(
        ticketId,
        (change) =>
          change.state === "open" &&
          change.head === (head ?? change.head) &&
          change.gate.every(({ met, passedBy }) => met || passedBy === "person"),
      ),
    reaches: (ticketId: number, state: ChangeState) => changeOnce(ticketId, (change) => change.state === state),
    ticketIn: (id: number, column: string) => until(async () => (await status(id)) === column),
    merge: ({ id, head }: Change) => api.mergeChange({ slug, id, commit: head }),

    main: () => origin("rev-parse", "main"),
    tree: () => origin("rev-parse", "main^{tree}"),
    read: (path: string) => origin("show", `main:${path}`),
    /** The commits by which the default branch has moved, newest first. */
    since: async (commit: string) => (await origin("rev-list", "--first-parent", `${commit}..main`)).split("\n"),
  };
}
