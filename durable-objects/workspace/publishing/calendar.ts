import { and, gte, or, sql } from "drizzle-orm";
import type { Input } from "../../../protocol/operations.ts";
import type { Calendar } from "../../../protocol/publishing.ts";
import { HEADLINE_SOURCE_CHARS, headlineOf } from "../../../protocol/publishing-words.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { DAY, iso, localTime } from "../../../protocol/time.ts";
import type { Context } from "../../runtime/context.ts";
import { inState, releasedStates, visibleQueues, visibleTo } from "./queries.ts";
import { outlookOf } from "./schedule.ts";
import { publications, type QueueRow } from "./schema.ts";

export function getCalendar(ctx: Context, input: Input<"getCalendar">): Calendar {
  const queues = visibleQueues(ctx).filter(({ name }) => input.queue === undefined || name === input.queue);
  if (input.queue && queues.length === 0) throw refuse("not-found", `There is no publishing queue "${input.queue}".`);
  const [zone = "UTC", otherZone] = new Set(queues.map(({ rules }) => rules.timeZone));
  const timeZone = input.timeZone ?? (otherZone ? "UTC" : zone);
  const today = localTime(ctx.now, timeZone).date;
  const firstDay = iso(Date.parse(today) - input.pastDays * DAY).slice(0, 10);

  // No zone is a day from UTC, so this reads a little too much, and the days are cut exactly below.
  const entries = queues.flatMap((queue) => entriesOf(ctx, queue, Date.parse(firstDay) - DAY));
  const timed = entries
    .flatMap(({ at, entry }) => (at === null ? [] : [{ at, entry, ...localTime(at, timeZone) }]))
    .filter(({ date }) => date >= firstDay)
    .sort((one, other) => one.at - other.at);
  const days = [...Map.groupBy(timed, ({ date }) => date)].map(([date, ofDay]) => ({
    date,
    entries: ofDay.map(({ at, entry, clock }) => ({ ...entry, at: iso(at), clock })),
  }));
  return { timeZone, today, days, held: entries.flatMap(({ at, entry }) => (at === null ? [entry] : [])) };
}

function entriesOf(ctx: Context, queue: QueueRow, from: number) {
  const { id, board, state, title, releasedAt } = publications;
  const content = sql<string>`substr(${publications.content}, 1, ${HEADLINE_SOURCE_CHARS})`;
  const isShown = or(
    inState(["approved"], queue.name),
    and(inState(releasedStates, queue.name), gte(releasedAt, from)),
  );
  const rows = ctx.db
    .select({ id, board, state, title, content, releasedAt })
    .from(publications)
    .where(and(isShown, visibleTo(ctx.actor)))
    .all();

  const byId = new Map(rows.map((row) => [row.id, row]));
  const past = rows.flatMap((row) => (row.releasedAt === null ? [] : [{ id: row.id, at: row.releasedAt, wait: null }]));
  return [...past, ...outlookOf(ctx, queue)].flatMap(({ id, at, wait }) => {
    const row = byId.get(id);
    if (!row) return [];
    return {
      at,
      entry: { id, queue: queue.name, board: row.board, state: row.state, headline: headlineOf(row), waitingFor: wait },
    };
  });
}
