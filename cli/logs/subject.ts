/** What `logs` is about: one run, or the work on a ticket. */

import { readEveryPage } from "../../protocol/paging.ts";
import type { Run } from "../../protocol/runs.ts";
import type { Target } from "../target.ts";
import { describeJob } from "../work/describe-ticket.ts";

export interface Look {
  /** Oldest first. */
  runs: Run[];
  /** Whether more may come. */
  isOpen: boolean;
  /** Why nothing runs, though it is open. */
  wait?: string;
}

export interface Subject {
  look(): Promise<Look>;
  concerns(ticketId: number | null): boolean;
  /** Once it is no longer open. */
  outcome(): Promise<{ ok: boolean; message: string }>;
}

export async function oneRun({ api, slug }: Target, id: string): Promise<Subject> {
  let run = await api.getRun({ slug, id });
  return {
    async look() {
      run = await api.getRun({ slug, id });
      return { runs: [run], isOpen: run.state === "running" };
    },
    concerns: (ticketId) => ticketId === run.ticketId,
    async outcome() {
      const ok = run.state === "succeeded" && run.report?.outcome !== "blocked";
      return { ok, message: ok ? "The run succeeded." : "The run did not finish its work." };
    },
  };
}

export async function ticketRuns(
  { api, slug }: Target,
  id: number,
  flags: { all?: boolean; follow?: boolean },
): Promise<Subject> {
  await api.getTicket({ slug, id });
  let past: Set<string> | undefined;
  return {
    async look() {
      // Jobs first: if none is open, the runs that are read after that have all ended.
      const { items: jobs } = await api.listJobs({ slug, ticketId: id, open: true });
      const runs = await readEveryPage((paging) => api.listRuns({ slug, ticketId: id, ...paging }));
      // Someone who follows new work is not shown the last run of the old.
      const isLatestOld =
        flags.follow &&
        jobs.length > 0 &&
        runs[0]?.state !== "running" &&
        !jobs.some((job) => job.id === runs[0]?.jobId);
      past ??= new Set(flags.all ? [] : runs.slice(isLatestOld ? 0 : 1).map((run) => run.id));
      const next = jobs.at(-1);
      const isRunning = runs.some(({ state }) => state === "running");
      return {
        runs: runs.filter((run) => !past?.has(run.id)).reverse(),
        isOpen: jobs.length > 0 || isRunning,
        wait: next?.waitingFor && !isRunning ? describeJob(next) : undefined,
      };
    },
    concerns: (ticketId) => ticketId === id || ticketId === null,
    async outcome() {
      const [{ status }, { columns }, jobs] = await Promise.all([
        api.getTicket({ slug, id }),
        api.getBoard({ slug }),
        api.listJobs({ slug, ticketId: id, limit: 1 }),
      ]);
      const [last] = jobs.items;
      const where = `Ticket #${id} is in ${status}.`;
      if (!last) return { ok: false, message: `${where} It has no job: assign it to an agent, and move it to Todo.` };
      if (last.state === "failed" || last.state === "cancelled") {
        return {
          ok: false,
          message: `${where} Its last job is ${last.state}${last.endReason ? `: ${last.endReason}` : "."}`,
        };
      }
      return { ok: columns.find(({ name }) => name === status)?.role !== "blocked", message: where };
    },
  };
}
