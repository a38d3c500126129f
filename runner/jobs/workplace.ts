/** Readies a ticket's worktree for an agent, and carries its work back out. */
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
} from "../git/branch.ts";
import { captureAndRemove, captureCommits, recordWork, salvage, type WorkRecord } from "../git/capture.ts";
import type { Base, Clone } from "../git/clone.ts";
import { copyIgnoredFiles } from "../git/copy.ts";
import { git, type Place } from "../git/git.ts";
import { createWorktree, ignoreLeftovers, mergeInto } from "../git/worktree.ts";
import { describeResult, runCommand } from "../host/command.ts";
import { namedVariables } from "../host/environment.ts";
import { renewalMs } from "../lease/keeper.ts";
import type { AgentRun } from "../lease/run.ts";
import { count } from "../text.ts";
import type { Host } from "./host.ts";

/** How long a runner that is stopping waits for the remote. The work is safe in the clone either way. */
const PARTING_PUSH_MS = 20_000;

export interface Workplace {
  dir: string;
  start: Start;
  /** Null for a read-only agent, from whose worktree nothing is ever taken. */
  record: WorkRecord | null;
  /** What the agent should know of the work that is already there. */
  notes: string[];
}

export async function prepareWorkplace(run: AgentRun, host: Host, base: Base, config: Config): Promise<Workplace> {
  const { brief, job } = run.lease;
  const clone = { ...host.clone, signal: run.signal };
  const [name, author] = [String(brief.ticket.id), job.agent ?? "agent"];

  await salvage(host.clone, name);
  const start = await findStart(clone, base, brief);
  const worktree = await createWorktree(clone, base, { name, author, branch: brief.branch.name, commit: start.commit });
  const conflicts = start.toMerge !== null && !(await mergeInto(worktree, start.toMerge));
  const head = await git(worktree, ["rev-parse", "HEAD"]);
  const ahead = Number(await git(worktree, ["rev-list", "--count", `${base.commit}..HEAD`]));
  const notes = [
    ahead > 0 && `The branch already has ${count(ahead, "commit")} that ${base.branch} lacks. Build on that work.`,
    conflicts &&
      `Earlier work, in commit ${start.toMerge}, conflicts with commits added to the branch since. Merge it.`,
  ].filter((note) => note !== false);
  if (brief.profile.access === "read-only") return { dir: worktree.cwd, start, record: null, notes };

  const { copied, notices } = await copyIgnoredFiles(clone, worktree, config.copy, run.secrets);
  for (const text of notices) run.transcript.add({ kind: "notice", text });
  if (config.setup) await setUp(run, host, worktree, config.setup);
  const ignored = await ignoreLeftovers(worktree, [...copied, ...(host.sandboxed ? sandboxPlaceholders : [])]);
  const record = { name, author, start: head, keptRef: keptRef(brief.ticket), copied, ignored };
  await recordWork(clone, record);
  return { dir: worktree.cwd, start, record, notes };
}

async function setUp({ lease, transcript, secrets, signal }: AgentRun, { env }: Host, { cwd }: Place, command: string) {
  transcript.add({ kind: "notice", text: `Running setup: ${command}` });
  const granted = namedVariables(env, lease.brief.profile.env);
  const onOutput = (text: string) => transcript.add({ kind: "output", text });
  const result = await runCommand(command, { cwd, env, granted, secrets, signal, onOutput });
  if (!result.ok) throw new Failure("setup-failed", describeResult(command, result));
}

async function checkpoint(
  { lease, keeper }: AgentRun,
  clone: Clone,
  record: WorkRecord,
  commit: string,
): Promise<void> {
  if (commit === (keeper.progress.checkpoint?.commit ?? record.start)) return;
  const made = { ref: checkpointRef(lease.brief.ticket.id, lease.id), commit };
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
  record: WorkRecord,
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
  finished: boolean,
) {
  if (!record) return undefined;
  const { brief } = run.lease;
  const commit = await captureAndRemove(clone, record);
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
