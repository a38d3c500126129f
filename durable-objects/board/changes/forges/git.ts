import { proposeFor } from "../jobs.ts";
import type { Forge } from "./forge.ts";

/** Any host, and no account: the branch is the whole change, and a runner merges it. */
export const plainGit: Forge = {
  publish() {},
  close() {},
  merge: (ctx, change, ticket) => proposeFor(ctx, change, "merge", { kind: "merge", ticket }),
  // With no ticket, so that neither a run on it nor a move of it holds the revert up.
  revert: (ctx, change) => proposeFor(ctx, change, "revert", { kind: "merge" }),
};
