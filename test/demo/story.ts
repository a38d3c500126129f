/** Follows the sample board, tells what happens, and fails if that is not what the script means to happen. */
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { CommandFailure } from "../../cli/failure.ts";
import { indent } from "../../cli/terminal.ts";
import type { Change } from "../../protocol/changes.ts";
import type { Client } from "../../protocol/client.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { git } from "../support/repository.ts";
import type { SampleSite } from "../support/sample-site.ts";

const DEADLINE_MS = 120_000;
const POLL_MS = 250;

export interface Stage {
  api: Client;
  slug: string;
  origin: string;
  site: SampleSite;
  stopping: AbortSignal;
}

type Falsy = false | null | undefined;

const heading = (text: string) => console.log(`\n${styleText("bold", text)}`);
const tell = (text: string) => console.log(`  ${indent(text, 4)}`);

function insist(holds: unknown, failure: string): asserts holds {
  if (!holds) throw new CommandFailure(failure);
}

export async function until<Found>(
  { stopping }: Stage,
  what: string,
  find: () => Promise<Found | Falsy>,
): Promise<Found> {
  const giveUp = AbortSignal.timeout(DEADLINE_MS);
  while (!giveUp.aborted && !stopping.aborted) {
    const found = await find();
    if (found) return found;
    await sleep(POLL_MS);
  }
  throw new CommandFailure(`It was still waiting for ${what}.`);
}

/** Waits until the ticket's first change has what `pick` looks for. */
function fromChange<Found>(stage: Stage, { id }: Ticket, what: string, pick: (change: Change) => Found | Falsy) {
  const { api, slug } = stage;
  return until(stage, `${what} of ticket #${id}`, async () => {
    const failed = (await api.listRuns({ slug, ticketId: id })).items.find(({ reason }) => reason);
    insist(!failed, `A run on ticket #${id} failed. ${failed?.summary} ${failed?.advice ?? ""}`);
    const change = (await api.listChanges({ slug, ticketId: id })).items.at(-1);
    return change && pick(change);
  });
}

const untilIn = (stage: Stage, { id }: Ticket, status: string) =>
  until(stage, `ticket #${id} to be in ${status}`, async () => {
    return (await stage.api.getTicket({ slug: stage.slug, id })).status === status;
  });

async function followToMerge(stage: Stage, ticket: Ticket): Promise<string> {
  const { checks, sandboxed, base, commit } = await fromChange(stage, ticket, "the checks", ({ evidence }) => evidence);
  heading(`#${ticket.id} ${ticket.title}`);
  tell(`Pushed: ${await git(stage.origin, "log", "--oneline", "--stat", `${base}..${commit}`)}`);
  insist(
    checks.length > 0 && checks.every(({ exitCode }) => exitCode === 0),
    `The checks did not pass: ${JSON.stringify(checks)}`,
  );
  tell(
    `Checked by the runner, with the sandbox ${sandboxed ? "on" : "off"}: ${checks.map(({ command }) => command).join(", ")}`,
  );

  const { verdict, summary } = await fromChange(stage, ticket, "the review", ({ review }) => review);
  insist(verdict === "approve", `The reviewer did not approve: ${summary}`);
  tell(`Approved by the reviewer: ${summary.split("\n")[0]}`);

  const merge = await fromChange(stage, ticket, "the merge", ({ mergeCommit }) => mergeCommit);
  tell(`Merged by the gate as ${merge.slice(0, 7)}`);
  return merge;
}

async function requireLive({ site }: Stage, commit: string): Promise<void> {
  const response = await fetch(site.url);
  const revision = commit.slice(0, 7);
  insist(response.ok && (await response.text()).includes(revision), `The site does not serve ${revision}.`);
  tell(`The site is up, and serves ${revision}`);
}

export async function followGoodChange(stage: Stage, ticket: Ticket): Promise<void> {
  await requireLive(stage, await followToMerge(stage, ticket));
  const outcome = await fromChange(stage, ticket, "the watch", ({ watch }) => watch?.outcome);
  insist(outcome === "healthy", `The watch ended as ${outcome}.`);
  await untilIn(stage, ticket, "Done");
  tell("The canary saw it arrive and stay up. The ticket is in Done");
}

export async function followBadChange(stage: Stage, ticket: Ticket): Promise<void> {
  const { api, slug, origin, site } = stage;
  const merge = await followToMerge(stage, ticket);
  const revert = await fromChange(stage, ticket, "the revert", ({ revertCommit }) => revertCommit);
  insist((await git(origin, "diff", `${merge}^1`, "main")) === "", "The revert left some of the change behind.");
  tell(`It broke the site, and was reverted as ${revert.slice(0, 7)}`);
  await requireLive(stage, revert);

  const outcome = await fromChange(stage, ticket, "the watch", ({ watch }) => watch?.of === "revert" && watch.outcome);
  insist(outcome === "cleared", `The watch after the revert ended as ${outcome}.`);
  const [halt] = (await api.getBoard({ slug })).halts;
  insist(halt?.source === "regression", "The board did not halt.");
  await followQuestion(stage, ticket);

  await until(stage, "a page", async () => site.pages.length > 0);
  const titles = site.pages.map(({ title }) => title);
  insist(
    titles.length === 1 && titles[0]?.includes(halt.reason),
    `There should be one page, about the merge: ${titles.join("; ")}`,
  );
  tell("One page was sent, and the board is halted until a person resumes it");
}

export async function followQuestion(stage: Stage, ticket: Ticket): Promise<void> {
  await untilIn(stage, ticket, "Blocked");
  const [run] = (await stage.api.listRuns({ slug: stage.slug, ticketId: ticket.id })).items;
  insist(run?.report?.outcome === "blocked", `Ticket #${ticket.id} is in Blocked with no question. ${run?.summary}`);
  tell(`#${ticket.id} is in Blocked, where its agent asks: ${run.summary?.split("\n")[0]}`);
}
