import type { Context } from "../../runtime/context.ts";
import { askForApproval, reopen } from "./moves.ts";
import { inState, publicationsWhere, savePublication } from "./queries.ts";

/** What had yet to leave when a backup was made may have left since, and the backup cannot know. */
export function doubtApprovals(ctx: Context): void {
  const error = "It comes from a backup, and may have gone out since that was made";
  for (const item of publicationsWhere(ctx, inState(["pending", "approved", "failed"]))) {
    if (item.state === "pending") savePublication(ctx, item, { error, question: item.question + 1 });
    else askForApproval(ctx, reopen(ctx, item, { error }));
  }
}
