import { and, eq, isNotNull, lt } from "drizzle-orm";
import type { Change } from "../../../protocol/changes.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../../protocol/paging.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { iso, isoOrNull } from "../../../protocol/time.ts";
import type { BoardContext } from "../context.ts";
import { prunedUpTo } from "../events/pruned.ts";
import { circumstancesOf } from "./circumstances.ts";
import { gate } from "./gate.ts";
import { changesWhere, requireChange } from "./queries.ts";
import { type ChangeRow, changes, diffs } from "./schema.ts";

export function showChange(ctx: BoardContext, change: ChangeRow): Change {
  const { id, ticketId, state, branch, head, authors, repairs, evidence, review, pull, preview } = change;
  const { request, setback, mergeCommit, revertCommit, watch } = change;
  return {
    ...{ id, ticketId, state, branch, head, authors, repairs, evidence, review, pull, preview },
    gate: state === "open" ? gate(change, circumstancesOf(ctx, change)) : [],
    ...{ request, setback, mergeCommit, revertCommit, watch },
    createdAt: iso(change.createdAt),
    mergedAt: isoOrNull(change.mergedAt),
    revertedAt: isoOrNull(change.revertedAt),
  };
}

export function listChanges(ctx: BoardContext, input: Input<"listChanges">): Reply<"listChanges"> {
  const { ticketId, state, merged, cursor, limit } = input;
  const where = and(
    ticketId ? eq(changes.ticketId, ticketId) : undefined,
    state && eq(changes.state, state),
    merged ? isNotNull(changes.mergedAt) : undefined,
    cursor === undefined ? undefined : lt(changes.id, numberInCursor(cursor)),
  );
  return toPage(
    changesWhere(ctx, where, limit + 1),
    input,
    (row) => row.id,
    (row) => showChange(ctx, row),
  );
}

export function getDiff(ctx: BoardContext, { id }: Input<"getDiff">): Reply<"getDiff"> {
  const { evidence } = requireChange(ctx, id);
  const stored = ctx.db.select().from(diffs).where(eq(diffs.changeId, id)).get();
  if (!stored && evidence && prunedUpTo(ctx) > 0) {
    throw refuse(
      "not-found",
      `The diff of change ${id} has been removed with the board's old history. Git has its commits.`,
    );
  }
  if (!stored) throw refuse("not-found", `No runner has checked change ${id} yet, so its diff is not known.`);
  return { ...stored.diff, commit: stored.commit };
}
