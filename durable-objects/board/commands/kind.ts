/** A named command on a runner. Its input is its brief, and whatever else its sender wants back when it ends. */
import type { CommandBrief } from "../../../protocol/leases.ts";
import type { JobKind } from "../ledger/context.ts";

export type CommandInput = Omit<CommandBrief, "kind">;

export const commandJobs: JobKind = {
  whyMoot: () => null,

  start(_, job) {
    const { command, env, timeLimitSeconds } = job.input as CommandInput;
    return { kind: "command", command, env, timeLimitSeconds };
  },
};
