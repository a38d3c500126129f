/** Readies a worktree for an agent, and carries its work back out. */
import { join } from "node:path";
import { setInterval as every } from "node:timers/promises";
import type { Config } from "../agents/config.ts";
import { sandboxPlaceholders } from "../claude/sandbox.ts";
import { Failure, messageOf } from "../failure.ts";
import {
  checkpointRef,
  describeChange,
  findStart,
  keptRef,
  type Move,
  onTopOf,
  pushCheckpoint,
  type Start,
  workName,
} from "../git/branch.ts";
import { captureCommits, recordWork, salvage, type WorkRecord } from "../git/capture.ts";
import { type Base, type Clone, fetchCommits } from "../git/clone.ts";
import { copyIgnoredFiles } from "../git/copy.ts";
import { type Diff, readDiff } from "../git/diff.ts";
import { findCommit, git, type Place } from "../git/git.ts";
import { obtain } from "../git/history.ts";
import { describeLeaks, isClean, type Screen, screenWork } from "../git/leaks.ts";
import { stampSubmodules } from "../git/submodules.ts";
import { checkOut, createWorktree, ignoreLeftovers, mergeInto } from "../git/worktree.ts";
import { describeResult } from "../host/command.ts";
import { namedVariables } from "../host/environment.ts";
import { setUp } from "../host/setup.ts";
import { renewalMs } from "../lease/keeper.ts";
import type { AgentRun } from "../lease/run.ts";
import { paragraphs } from "../prompt/markup.ts";
import { type EarlierWork, notesForReader, notesForWriter, notesOnSetup } from "../prompt/work.ts";
import { equipmentDirs } from "./equipment.ts";
import type { Host } from "./host.ts";
import { snapshotBefore } from "./snapshots.ts";

/** How long a runner that is stopping waits for the remote. The work is safe in the clone either way. */
const PARTING_PUSH_MS = 20_000;

/** The screen holds secrets, so it stays out of the record on disk. */
type ScreenedRecord = WorkRecord & { screen: Screen };

export interface Workplace {
  dir: string;
  start: Start;
  /** Null without write access: nothing is ever taken from that worktree. */
  record: ScreenedRecord | null;
  /** What the agent should know of the work that is already there. */
  notes: string;
}

export async function prepareWorkplace(run: AgentRun, host: Host, base: Base, config: Config): Promise<Workplace> {
  const { brief, job } = run.lease;
  const clone = { ...host.clone, signal: run.signal };
  const [name, author] = [workName(run.lease), job.agent ?? "agent"];

  await salvage(host.clone, name);
  const start = await findStart(clone, base, run.lease);
  const writes = brief.profile.access === "write";
  // Any other can do no harm to the branch, and triage must not be held up by it.
  if (start.taken && writes) {
    const found = `${brief.branch.name} is at ${start.tip?.slice(0, 7)}, and no run of this ${brief.ticket ? "ticket" : "job"} put it there.`;
    throw new Failure("branch-taken", `${found} It was left as it is.`);
  }
  const worktree = await createWorktree(clone, base, { name, author, branch: brief.branch.name, commit: start.commit });
  const unmerged = start.toMerge !== null && !(await mergeInto(worktree, start.toMerge)) ? start.toMerge : null;
  const head = await git(worktree, ["rev-parse", "HEAD"]);
  // A merge that was just made there.
  if (head !== start.commit) await fetchCommits(clone, join(worktree.cwd, ".git"), [head]);
  const counts = await git(clone, ["rev-list", "--left-right", "--count", `${head}...${base.commit}`]);
  const [ahead = 0, behind = 0] = counts.split("\t").map(Number);
  const earlier = { base, ahead, behind, unmerged };
  const notes = writes
    ? notesForWriter(earlier)
    : notesForReader(earlier, await findDiff(run, clone, earlier, head), start.taken);
  if (brief.profile.access === "read-only") return { dir: worktree.cwd, start, record: null, notes };

  await snapshotBefore(run, host, start, head);
  // Setup runs outside the sandbox, so it must see nothing that an agent wrote.
  if (head !== base.commit) await checkOut(clone, worktree, base.commit);
  const { copied, notices, settings } = await copyIgnoredFiles(clone, worktree, config.copy, run.secrets);
  for (const text of notices) run.transcript.add({ kind: "notice", text });
  await requireSetup(run, host, worktree, config.setup);
  if (head !== base.commit || config.setup) await checkOut(clone, worktree, head);
  const ignored = await ignoreLeftovers(worktree, [...copied, ...(host.sandboxed ? sandboxPlaceholders : [])]);
  const submodules = await stampSubmodules(clone, worktree.cwd, head);
  const record = writes
    ? { name, author, branch: brief.branch.name, start: head, keptRef: keptRef(run.lease), copied, ignored, submodules }
    : null;
  if (record) await recordWork(clone, record);
  const screen = {
    published: start.tip ? [base.commit, start.tip] : [base.commit],
    settings: [...settings, ...Object.entries(namedVariables(host.env, brief.profile.env))],
    fixtures: config.secretFixtures,
  };
  return {
    dir: worktree.cwd,
    start,
    record: record && { ...record, screen },
    notes: paragraphs(notes, notesOnSetup(earlier, config)),
  };
}

/** What the branch adds or, once it is merged or deleted, what it last added: a finished ticket can still be judged. */
async function findDiff(run: AgentRun, clone: Clone, { base, ahead }: EarlierWork, head: string): Promise<Diff | null> {
  if (ahead > 0) return readDiff(clone, base.commit, head);
  const { commit: last, commits } = run.lease.brief.branch.last ?? {};
  if (!last || !commits || !(await obtain(clone, last))) return null;
  const fork = await findCommit(clone, `${last}~${commits}`);
  return fork === null ? null : readDiff(clone, fork, last);
}

async function requireSetup(run: AgentRun, host: Host, { cwd }: Place, command: string | undefined) {
  const { lease, transcript, secrets, signal } = run;
  const { env } = host;
  if (command) transcript.add({ kind: "notice", text: `Running setup: ${command}` });
  const granted = namedVariables(env, lease.brief.profile.env);
  const onOutput = (text: string) => transcript.add({ kind: "output", text });
  const { cacheDir } = equipmentDirs(run, host);
  const result = await setUp(command, cacheDir, { cwd, env, granted, secrets, signal, onOutput });
  if (command && !result.ok) throw new Failure("setup-failed", describeResult(command, result));
}

async function checkpoint(
  { lease, keeper }: AgentRun,
  clone: Clone,
  record: ScreenedRecord,
  commit: string,
): Promise<void> {
  if (commit === (keeper.progress.checkpoint?.commit ?? record.start)) return;
  if (!(await isClean(clone, record.screen, commit))) {
    throw new Failure("secret-found", "a commit holds what looks like a secret.");
  }
  const made = { ref: checkpointRef(lease, lease.id), commit };
  await pushCheckpoint(clone, made);
  keeper.progress.checkpoint = made;
  keeper.renewSoon();
}

const noteFailedCheckpoint = ({ transcript }: AgentRun, error: unknown) =>
  transcript.add({ kind: "notice", text: `The work so far is only on this runner: ${messageOf(error)}` });

/** Pushes the agent's commits as they appear, until `signal` aborts, so that another runner could go on from them. */
export async function checkpointUntil(
  signal: AbortSignal,
  run: AgentRun,
  clone: Clone,
  record: ScreenedRecord,
): Promise<void> {
  let failing = false;
  try {
    for await (const _ of every(renewalMs(run.lease.leaseSeconds), null, { signal })) {
      try {
        await checkpoint(run, { ...clone, signal }, record, await captureCommits(clone, record));
        failing = false;
      } catch (error) {
        if (!failing && !signal.aborted) noteFailedCheckpoint(run, error);
        failing = true;
      }
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** Keeps the work however the run ended. For a finished one, gives the move that would publish it. */
export async function saveWork(
  run: AgentRun,
  { clone }: Host,
  base: Base,
  { start, record }: Workplace,
  captured: string,
  finished: boolean,
) {
  if (!record) return undefined;
  const { brief } = run.lease;
  const { commit, leaks } = await screenWork(clone, record.screen, captured, record.author);
  if (finished && leaks.length > 0) throw new Failure("secret-found", describeLeaks(leaks));
  // The board would not trust a checkpoint that came after the lease.
  if (!run.keeper.lost.aborted) {
    const signal = run.signal.aborted ? AbortSignal.timeout(PARTING_PUSH_MS) : run.signal;
    await checkpoint(run, { ...clone, signal }, record, commit).catch((error) => noteFailedCheckpoint(run, error));
  }
  if (!finished) return undefined;

  const change = await describeChange(
    clone,
    base,
    brief.branch.name,
    await onTopOf(clone, start.tip, commit, record.author),
  );
  const own = run.keeper.progress.checkpoint?.ref;
  const checkpointRefs = own ? [...start.checkpointRefs, own] : start.checkpointRefs;
  return change ? ({ change, expected: start.tip, keptRef: record.keptRef, checkpointRefs } satisfies Move) : undefined;
}

/** After a run that only answered questions. Its edits survive in a snapshot, where no later run starts from. */
export async function discardWork(
  run: AgentRun,
  { clone }: Host,
  { start, record }: Workplace,
  commit: string,
): Promise<undefined> {
  if (!record) return;
  const { lease, keeper, transcript } = run;
  // What an earlier attempt at the same questions left goes too.
  const kept = lease.brief.previousRun?.jobId === lease.job.id ? null : start.kept;
  await git(clone, ["update-ref", ...(kept ? [record.keptRef, kept] : ["-d", record.keptRef])]);
  if (commit !== record.start) {
    transcript.add({ kind: "notice", text: "The run only answered questions, so its edits were not published." });
  }

  const { checkpoint } = keeper.progress;
  keeper.progress.checkpoint = undefined;
  if (!checkpoint) return;
  await git({ ...clone, signal: run.signal }, ["push", "origin", `:${checkpoint.ref}`]).catch((error) =>
    transcript.add({ kind: "notice", text: `${checkpoint.ref} could not be removed: ${messageOf(error)}` }),
  );
}
