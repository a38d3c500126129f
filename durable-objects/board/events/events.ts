import { and, desc, eq, gt } from "drizzle-orm";
import { authorOf } from "../../../protocol/calls.ts";
import type { BoardEvent, EventData, EventType } from "../../../protocol/events.ts";
import { numberInCursor, type Paging, toPage } from "../../../protocol/paging.ts";
import { iso } from "../../../protocol/time.ts";
import { given, prepared } from "../../runtime/prepared.ts";
import { highest } from "../../runtime/sql.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { events } from "./schema.ts";

const insertion = prepared((db) =>
  db
    .insert(events)
    .values({
      type: given("type"),
      at: given("at"),
      actor: given("actor"),
      ticketId: given("ticketId"),
      causeSeq: given("causeSeq"),
      data: given("data"),
    })
    .returning({ seq: events.seq }),
);

export function appendEvent<Type extends EventType>(
  ctx: BoardContext,
  type: Type,
  ticketId: number | null,
  data: EventData[Type],
): number {
  const { actor, causeSeq, lineage, now } = ctx;
  const { seq } = insertion(ctx).get({ type, at: now, actor: authorOf(actor), ticketId, causeSeq, data });
  ctx.events.push({ seq, type, at: iso(now), actor, ticketId, causeSeq, data, lineage } as FreshEvent);
  return seq;
}

export const showEvent = (row: typeof events.$inferSelect) => ({ ...row, at: iso(row.at) }) as BoardEvent;

export const findEvent = ({ db }: BoardContext, seq: number): BoardEvent | undefined =>
  db.select().from(events).where(eq(events.seq, seq)).all().map(showEvent)[0];

export const lastSeq = ({ db }: BoardContext) => highest(db, events.seq);

export function lastEventAt({ db }: BoardContext, ticketId: number): string | null {
  const last = db.select().from(events).where(eq(events.ticketId, ticketId)).orderBy(desc(events.seq)).limit(1).get();
  return last ? iso(last.at) : null;
}

export const isOwn = ({ actor }: BoardContext, event: BoardEvent) =>
  event.actor.kind === actor.kind && event.actor.name === actor.name;

export function pageOfEvents(ctx: BoardContext, paging: Paging, ticketId?: number) {
  const rows = ctx.db
    .select()
    .from(events)
    .where(
      and(
        ticketId === undefined ? undefined : eq(events.ticketId, ticketId),
        gt(events.seq, numberInCursor(paging.cursor ?? "0")),
      ),
    )
    .orderBy(events.seq)
    .limit(paging.limit + 1)
    .all();
  return toPage(rows, paging, (row) => row.seq, showEvent);
}
