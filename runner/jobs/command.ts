import type { CommandBrief } from "../../protocol/leases.ts";
import { Failure } from "../failure.ts";
import { describeResult } from "../host/command.ts";
import { findFreshestBase, runNamedCommand } from "../host/named-command.ts";
import type { Work } from "../lease/completion.ts";
import type { Run } from "../lease/run.ts";
import type { Host } from "./host.ts";

/** A command's job: no model is involved, and nothing that it writes in its worktree is kept. */
export async function runCommandJob(run: Run<CommandBrief>, host: Host): Promise<Work> {
  const { lease, transcript, secrets, signal } = run;
  const clone = { ...host.clone, signal };
  const onNotice = (text: string) => transcript.add({ kind: "notice", text });
  const onOutput = (text: string) => transcript.add({ kind: "output", text });

  const base = await findFreshestBase(clone, onNotice);
  onNotice(`Running the command "${lease.brief.command}" from commit ${base.commit.slice(0, 7)}.`);
  const result = await runNamedCommand(clone, base, lease.brief, { secrets, onNotice, onOutput });

  const summary = describeResult(lease.brief.command, result);
  const end = result.ok ? { outcome: "done" as const, summary } : new Failure("command-failed", summary);
  return { end, costUsd: 0, denials: [] };
}
