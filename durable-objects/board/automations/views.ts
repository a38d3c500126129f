import { and, desc, eq, inArray, lt, max } from "drizzle-orm";
import type { Firing } from "../../../protocol/automations.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { numberInCursor, type ShortPaging, shortPage, toPage } from "../../../protocol/paging.ts";
import { iso, isoOrNull } from "../../../protocol/time.ts";
import type { BoardContext } from "../context.ts";
import { firingsWhere } from "./firings.ts";
import { type FiringRow, firings } from "./schema.ts";
import { readSet } from "./set.ts";
import { readState } from "./states.ts";

export function showFiring({ id, automationId, ticketId, cause, state, steps, createdAt, endedAt }: FiringRow): Firing {
  return { id, automationId, ticketId, cause, state, steps, createdAt: iso(createdAt), endedAt: isoOrNull(endedAt) };
}

export function listFirings({ db }: BoardContext, input: Input<"listFirings">): Reply<"listFirings"> {
  const { automationId, ticketId, cursor, limit } = input;
  const rows = db
    .select()
    .from(firings)
    .where(
      and(
        automationId ? eq(firings.automationId, automationId) : undefined,
        ticketId ? eq(firings.ticketId, ticketId) : undefined,
        cursor === undefined ? undefined : lt(firings.id, numberInCursor(cursor)),
      ),
    )
    .orderBy(desc(firings.id))
    .limit(limit + 1)
    .all();
  return toPage(rows, input, (row) => row.id, showFiring);
}

export function listAutomationStates(ctx: BoardContext, input: ShortPaging): Reply<"listAutomationStates"> {
  const newestIds = ctx.db
    .select({ id: max(firings.id) })
    .from(firings)
    .groupBy(firings.automationId);
  const newest = firingsWhere(ctx, inArray(firings.id, newestIds)).map(showFiring);
  return shortPage(
    readSet(ctx).automations.map(({ id }) => ({
      id,
      nextAt: isoOrNull(readState(ctx, id).dueAt),
      lastFiring: newest.find(({ automationId }) => automationId === id) ?? null,
    })),
    input,
  );
}
