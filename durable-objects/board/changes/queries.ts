import { desc, eq, type SQL } from "drizzle-orm";
import type { ChangeState } from "../../../protocol/changes.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { given, prepared } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import type { JobRow } from "../ledger/schema.ts";
import { type ChangeRow, changes } from "./schema.ts";

export const isUnmerged = ({ state }: ChangeRow) => state === "open" || state === "merging";

export const changesWhere = ({ db }: BoardContext, where: SQL | undefined, limit = -1) =>
  db.select().from(changes).where(where).orderBy(desc(changes.id)).limit(limit).all();

export const changesIn = (ctx: BoardContext, state: ChangeState) => changesWhere(ctx, eq(changes.state, state));

export const allUnmerged = (ctx: BoardContext) => [...changesIn(ctx, "open"), ...changesIn(ctx, "merging")];

const byTicket = prepared((db) =>
  db
    .select()
    .from(changes)
    .where(eq(changes.ticketId, given("ticketId")))
    .orderBy(desc(changes.id)),
);

/** Newest first. Only the newest can be unmerged. */
export const changesOn = (ctx: BoardContext, ticketId: number | null) =>
  ticketId === null ? [] : byTicket(ctx).all({ ticketId });

export const unmergedOn = (ctx: BoardContext, ticketId: number | null) => changesOn(ctx, ticketId).find(isUnmerged);

export function requireChange(ctx: BoardContext, id: number): ChangeRow {
  const [change] = changesWhere(ctx, eq(changes.id, id));
  if (!change) throw refuse("not-found", `This board has no change ${id}.`);
  return change;
}

export function updateChange({ db }: BoardContext, { id }: ChangeRow, fields: Partial<ChangeRow>): ChangeRow {
  return db.update(changes).set(fields).where(eq(changes.id, id)).returning().get();
}

/** In the input of a job that checks, reviews, merges or reverts one commit. */
export interface About {
  changeId: number;
  commit: string;
  task: "check" | "review" | "merge" | "revert";
}

export const aboutOf = ({ input }: JobRow) => (input as { about?: About } | null)?.about;
