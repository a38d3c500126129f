import type { Job } from "../../protocol/jobs.ts";
import type { Run } from "../../protocol/runs.ts";
import type { Journal } from "./journal.ts";

/** The journal, and beside it what was there at the end. */
export interface Findings {
  journal: Journal;
  tickets: { id: number; title: string; description: string; status: string }[];
  comments: { id: number; body: string }[];
  jobs: Job[];
  runs: Run[];
  /** The remote's, each with its commit. */
  branches: Record<string, string>;
  /** Why the work was not waited for to its end, and which runners ended by themselves. */
  troubles: string[];
  processes: { pid: number; words: string[] }[];
}

const repeated = <Value>(values: Value[]) =>
  [...Map.groupBy(values, (value) => value)].flatMap(([value, all]) => (all.length > 1 ? [value] : []));

function missing<Row extends { id: unknown }>(what: string, noted: Partial<Row>[], stored: Row[]): string[] {
  const byId = new Map(stored.map((row) => [row.id, row]));
  return noted
    .filter((entry) => Object.entries(entry).some(([field, value]) => byId.get(entry.id)?.[field] !== value))
    .map((entry) => `${what} ${JSON.stringify(entry)} is not on the board.`);
}

/** Each gives what breaks it. */
export const checks: Record<string, (findings: Findings) => string[]> = {
  "no acknowledged write is lost": ({ journal, tickets, comments, runs, branches }) => [
    ...missing("The ticket", journal.tickets, tickets),
    ...missing("The edit", journal.edits, tickets),
    ...missing("The comment", journal.comments, comments),
    ...missing("The claim", journal.claims, runs),
    ...missing(
      "The result",
      journal.results.map(({ id, outcome }) => ({ id, state: outcome as Run["state"] })),
      runs,
    ),
    ...journal.results.flatMap(({ change }) =>
      change && branches[change.branch] !== change.commit ? `${change.branch} is not at ${change.commit}.` : [],
    ),
  ],

  "a repeated write has one effect": ({ tickets, comments }) =>
    repeated([...tickets.map(({ title }) => title), ...comments.map(({ body }) => body)]).map(
      (text) => `"${text}" is on the board more than once.`,
    ),

  "no job completes twice"({ journal, runs }) {
    const acknowledged = new Set(journal.results.flatMap(({ id, outcome }) => (outcome === "succeeded" ? id : [])));
    const succeeded = runs.filter(({ id, state }) => state === "succeeded" || acknowledged.has(id));
    // By ticket and kind, so that a second job for the same work is caught too.
    return repeated(succeeded.map(({ kind, ticketId }) => `The ${kind} job of ticket ${ticketId} succeeded twice.`));
  },

  "all work finishes": ({ tickets, jobs, branches, troubles }) => [
    ...troubles,
    ...jobs.flatMap(({ id, state, endReason }) =>
      state === "succeeded" ? [] : `Job ${id} is ${state}. ${endReason ?? ""}`,
    ),
    ...tickets.flatMap(({ id, status }) => (status === "Review" ? [] : `Ticket ${id} is in ${status}.`)),
    ...tickets.flatMap(({ id }) => (branches[`signalbox/${id}`] ? [] : `Ticket ${id} has no branch.`)),
  ],

  "no process is left": ({ processes }) => processes.map(({ pid, words }) => `${pid} ${words.join(" ").slice(0, 100)}`),
};
