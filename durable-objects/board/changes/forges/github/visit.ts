/**
 * One visit to GitHub about one change. It reads before it writes, and writes at most once, so a visit whose answer was
 * lost can be made again. It touches no storage: what it learns goes to `record.ts`.
 */
import type { Pull } from "../../../../../protocol/changes.ts";
import type { MergeResult } from "../../../../../protocol/evidence.ts";
import { baseToMergeOn, type Circumstances, gate, obstaclesTo } from "../../gate.ts";
import type { ChangeRow } from "../../schema.ts";
import { readCi } from "./ci.ts";
import type { GitHub } from "./client.ts";
import { findDeployment } from "./deployments.ts";
import { unread } from "./forge.ts";
import { findRevert, mergePull, openRevert } from "./merge.ts";
import { findPull, openPull, type PullRequest, readPull, tipOf } from "./pulls.ts";
import { type Remarks, readRemarks } from "./remarks.ts";
import type { PullRow } from "./schema.ts";

/** The board as the visit set out. */
export interface Purpose {
  change: ChangeRow;
  row: PullRow;
  circumstances: Circumstances;
  title: string;
  ticketUrl: string;
  /** The issue that the ticket came from. */
  issueNumber: number | undefined;
}

export interface Reading {
  kind: "read";
  pull: Pull;
  remarks: Remarks;
  previewUrl: string | null;
}

export type News =
  | Reading
  | { kind: "written"; number: number; url: string }
  | { kind: "pushed"; head: string }
  | { kind: "answered"; result: MergeResult }
  | { kind: "revert-opened"; number: number }
  | { kind: "merged-elsewhere" }
  | { kind: "closed" }
  | { kind: "failed"; why: string };

const answered = (result: MergeResult): News => ({ kind: "answered", result });

export async function visit(github: GitHub, purpose: Purpose): Promise<News> {
  const { state } = purpose.change;
  try {
    await github.signIn();
    if (state === "closed") return await close(github, purpose);
    return await (state === "reverting" ? revert : follow)(github, purpose);
  } catch (error) {
    const why = github.explain(error);
    return state !== "open" && github.isRefusal(error) ? answered({ kind: "refused", why }) : { kind: "failed", why };
  }
}

async function follow(github: GitHub, purpose: Purpose): Promise<News> {
  const { change, row, circumstances, title, ticketUrl, issueNumber } = purpose;
  if (!change.pull?.number) {
    // Without a closing keyword: the issue is closed when its ticket is done.
    const origin = issueNumber ? `For #${issueNumber}. ` : "";
    const body = `${origin}Signalbox checks, reviews and merges this from [its ticket](${ticketUrl}). Review comments from people with write access go to the agent.`;
    const { number, html_url } = (await findPull(github, change)) ?? (await openPull(github, change, { title, body }));
    return { kind: "written", number, url: html_url };
  }

  const found = await readPull(github, change.pull.number);
  const { number, url, mergeCommit, target, defaultBranch } = found;
  if (mergeCommit && target === defaultBranch) return answered({ kind: "merged", commit: mergeCommit });
  if (!found.isOpen) return { kind: "closed" };
  if (target !== defaultBranch) throw new Error(`${url} is aimed at ${target}. Aim it at ${defaultBranch} again`);
  if (found.head !== change.head) {
    // A pull request trails its branch for a moment, so only the branch can tell whether somebody has pushed.
    const head = await tipOf(github, change.branch);
    if (head !== change.head) return { kind: "pushed", head };
    return { kind: "read", pull: unread(change), remarks: { keys: [], texts: [] }, previewUrl: null };
  }
  if (title !== row.title && change.state === "open") {
    await github.rest.pulls.update({ ...github.repo, pull_number: number, title });
    return { kind: "written", number, url };
  }

  const reading = await read(github, purpose, found);
  // The gate opened on what the last poll had found, which may be minutes old.
  const isClear = obstaclesTo(change, gate({ ...change, pull: reading.pull }, circumstances)).length === 0;
  if (change.state !== "merging" || !isClear || reading.remarks.keys.length > 0) return reading;

  const base = baseToMergeOn(change);
  if (base && base !== (await tipOf(github, target))) return answered({ kind: "base-moved" });
  return answered(await mergePull(github, found, `Merge ticket ${change.ticketId}: ${title}`));
}

async function read(github: GitHub, { change, row, circumstances }: Purpose, found: PullRequest): Promise<Reading> {
  const { number, url, mergeable, head: commit } = found;
  const { ci, ciReport } = await readCi(github, commit);
  const needsPreview = circumstances.policy.preview === "deployments" && !change.preview?.isReady;
  return {
    kind: "read",
    // CI that ran on an earlier commit has not gone away: it is late, or the commit's message told it to skip.
    pull: {
      number,
      url,
      commit,
      mergeable,
      ci: ciReport === "" && row.hasHadCi ? "pending" : ci,
      ciReport,
      error: null,
    },
    remarks: await readRemarks(github, number, row.heard),
    previewUrl: needsPreview ? await findDeployment(github, commit) : null,
  };
}

async function revert(github: GitHub, { change, row, title }: Purpose): Promise<News> {
  const subject = `Revert ticket ${change.ticketId}: ${title}`;
  if (row.revertNumber === null) {
    const merged = await readPull(github, Number(change.pull?.number));
    if (!merged.mergeCommit || merged.branch !== change.branch) return { kind: "merged-elsewhere" };
    const number = (await findRevert(github, merged)) ?? (await openRevert(github, merged, subject));
    return { kind: "revert-opened", number };
  }

  const pull = await readPull(github, row.revertNumber);
  if (pull.mergeCommit) return answered({ kind: "merged", commit: pull.mergeCommit });
  if (pull.isOpen && pull.mergeable === null) throw new Error(`GitHub has not said whether ${pull.url} can be merged`);
  return answered(await mergePull(github, pull, subject));
}

async function close(github: GitHub, { change }: Purpose): Promise<News> {
  const pull = await findPull(github, change);
  if (pull?.state === "open")
    await github.rest.pulls.update({ ...github.repo, pull_number: pull.number, state: "closed" });
  return { kind: "closed" };
}
