import type { CommandBrief } from "../../protocol/leases.ts";
import { SECOND } from "../../protocol/time.ts";
import { Failure } from "../failure.ts";
import { describeResult } from "../host/command.ts";
import { findFreshestBase, type Order, runNamedCommand } from "../host/named-command.ts";
import { queueKeysPath, readQueueKeys } from "../host/queue-keys.ts";
import type { Work } from "../lease/completion.ts";
import type { Run } from "../lease/run.ts";
import type { Host } from "./host.ts";

/** A command's job: no model is involved, and nothing that it writes in its worktree is kept. */
export async function runCommandJob(run: Run<CommandBrief>, host: Host): Promise<Work> {
  const { lease, transcript, secrets, signal } = run;
  const clone = { ...host.clone, signal };
  const onNotice = (text: string) => transcript.add({ kind: "notice", text });
  const onOutput = (text: string) => transcript.add({ kind: "output", text });

  const order = { ...lease.brief, ...(await prepareRelease(run, host, onNotice)) };
  const base = await findFreshestBase(clone, onNotice);
  onNotice(`Running the command "${lease.brief.command}" from commit ${base.commit.slice(0, 7)}.`);
  const result = await runNamedCommand(clone, base, order, { secrets, onNotice, onOutput });

  const summary = describeResult(lease.brief.command, result);
  const end = result.ok ? { outcome: "done" as const, summary } : new Failure("command-failed", summary);
  return { end, costUsd: 0, denials: [] };
}

async function prepareRelease(
  { lease, secrets, claimedAt }: Run<CommandBrief>,
  { env, sandboxed }: Host,
  onNotice: (text: string) => void,
): Promise<Pick<Order, "keys" | "startBy">> {
  const { release } = lease.brief;
  if (!release) return {};

  const path = queueKeysPath(env, release.queue);
  const keys = await readQueueKeys(path);
  secrets.add(Object.values(keys));
  const names = Object.keys(keys).join(", ");
  onNotice(names ? `It is given ${names}, from ${path}.` : `It is given no keys, since ${path} has none.`);
  if (names && !sandboxed)
    onNotice("This runner has no sandbox, so an agent that may run commands can read that file.");
  return { keys, startBy: claimedAt + release.startWithinSeconds * SECOND };
}
