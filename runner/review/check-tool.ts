import * as z from "zod";
import type { Base } from "../git/clone.ts";
import { describeResult } from "../host/command.ts";
import type { Host } from "../jobs/host.ts";
import { paragraphs, quote } from "../prompt/markup.ts";
import { inTrialWorktree, type TrialPlan } from "../trial.ts";
import type { Tool } from "./server.ts";

/** The model picks from the default branch's list, and never writes a command. */
export const checkTool = (host: Host, base: Base, plan: TrialPlan): Tool<{ check: string }> => ({
  name: "run_check",
  description:
    "Run one of the repository's checks, after its setup, on a throwaway copy of the commit under review. Gives its exit code and the end of its output.",
  input: z.object({ check: z.enum(plan.config.checks) }),

  call: ({ check }, signal) =>
    inTrialWorktree({ ...host, clone: { ...host.clone, signal } }, base, plan, async (trial) => {
      const { setup } = plan.config;
      const ready = setup && (await trial.run(setup));
      const text =
        setup && ready && !ready.ok
          ? paragraphs("Setup failed, so the check was not run.", quote("evidence", describeResult(setup, ready)))
          : quote("evidence", describeResult(check, await trial.run(check)));
      return [{ type: "text", text: paragraphs(...trial.notices, text) }];
    }),
});
