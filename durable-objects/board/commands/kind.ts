/** A named command on a runner. Its input is its brief, and whatever else its sender wants back when it ends. */

import type { CommandBrief } from "../../../protocol/leases.ts";
import { SECOND } from "../../../protocol/time.ts";
import type { JobKind } from "../ledger/context.ts";

export type CommandInput = Omit<CommandBrief, "kind" | "release"> & { queue?: string };

export const commandJobs: JobKind = {
  whyMoot: () => null,

  start({ now }, { input, expiresAt }) {
    const { command, env, timeLimitSeconds, queue } = input as CommandInput;
    const release = queue && expiresAt ? { queue, startWithinSeconds: (expiresAt - now) / SECOND } : undefined;
    return { kind: "command", command, env, timeLimitSeconds, release };
  },
};
