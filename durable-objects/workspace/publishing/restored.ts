import type { Context } from "../../runtime/context.ts";
import { askForApproval, reopen } from "./moves.ts";
import { inState, publicationsWhere } from "./queries.ts";

/** What was waiting to leave when a backup was made may have left since, and the backup cannot know. */
export function doubtApprovals(ctx: Context): void {
  const error = "It was approved before the backup that was restored, and may have gone out since";
  for (const item of publicationsWhere(ctx, inState(["approved"]))) askForApproval(ctx, reopen(ctx, item, { error }));
}
