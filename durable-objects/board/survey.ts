/** A board's part of the briefing. Every list is read from one end of an index, so a large board costs no more. */

import { and, desc, eq, isNotNull, lte, sql } from "drizzle-orm";
import type { ColumnRole } from "../../protocol/boards.ts";
import type { Survey } from "../../protocol/briefing.ts";
import { limits } from "../../protocol/limits.ts";
import type { Input } from "../../protocol/operations.ts";
import { DAY, dayOf, iso, SECOND } from "../../protocol/time.ts";
import { nextTimes } from "../runtime/cron.ts";
import { enabledAutomations } from "./automations/set.ts";
import { readState } from "./automations/states.ts";
import { changesOn } from "./changes/queries.ts";
import type { BoardContext } from "./context.ts";
import { events } from "./events/schema.ts";
import { costOf, readDays } from "./insight/days.ts";
import { costsBy, median, sumCosts } from "./insight/sums.ts";
import { newestRuns, openJobsOn } from "./ledger/queries.ts";
import { runs } from "./ledger/schema.ts";
import { columnWithRole } from "./tickets/columns.ts";
import { findTicket, roleOf } from "./tickets/read.ts";
import { type TicketRow, tickets } from "./tickets/schema.ts";
import { tiles } from "./tiles/schema.ts";

const limit = limits.briefingItemsPerKind;
const WEEK_DAYS = 7;

export function surveyBoard(ctx: BoardContext, { waitingIds }: Input<"surveyBoard">): Survey {
  const waiting = waitingIds.flatMap((id) => findTicket(ctx, id) ?? []);
  const posted = ctx.db.select().from(tiles).all();
  return {
    waiting: waiting.map((ticket) => ({
      id: ticket.id,
      priority: ticket.priority,
      commit: ticket.unmergedCommit,
      arrival: arrivalOf(ctx, ticket),
    })),
    scheduled: scheduled(ctx),
    timers: timers(ctx),
    idle: idle(ctx),
    finished: finished(ctx),
    ...recentPast(ctx),
    tiles: posted.map(({ name, title, postedState, stateSince, postedAt, staleAt }) => ({
      ...{ name, title, postedState },
      ...{ since: iso(stateSince), postedAt: iso(postedAt), staleAt: iso(staleAt) },
    })),
  };
}

/** A ticket that has never moved arrived as number 0. */
function arrivalOf({ db }: BoardContext, { id, createdAt }: TicketRow) {
  const isMove = and(eq(events.type, "ticket.changed"), sql`${events.data} ->> 'status' is not null`);
  const moves = db
    .select()
    .from(events)
    .where(and(eq(events.ticketId, id), isMove));
  const { seq = 0, at = createdAt } = moves.orderBy(desc(events.seq)).limit(1).get() ?? {};
  return { seq, at: iso(at) };
}

const inColumn = (ctx: BoardContext, role: ColumnRole) => eq(tickets.columnId, columnWithRole(ctx, role).id);

function scheduled(ctx: BoardContext): Survey["scheduled"] {
  const isSoon = and(isNotNull(tickets.scheduledAt), lte(tickets.scheduledAt, ctx.now + WEEK_DAYS * DAY));
  return ctx.db
    .select()
    .from(tickets)
    .where(and(inColumn(ctx, "scheduled"), isSoon))
    .orderBy(tickets.scheduledAt)
    .limit(limit)
    .all()
    .map(({ id, title, scheduledAt }) => ({ id, title, at: iso(scheduledAt ?? ctx.now) }));
}

function timers(ctx: BoardContext): Survey["timers"] {
  return enabledAutomations(ctx).flatMap(({ id, name = id, trigger }) => {
    if (trigger.type !== "interval") return [];
    const { dueAt } = readState(ctx, id);
    if (dueAt === null || dueAt > ctx.now + WEEK_DAYS * DAY) return [];
    const { cron, seconds } = trigger;
    // An average, so that the weekend of a schedule for weekdays does not make it a rare one.
    const later = cron ? nextTimes({ ...trigger, cron }, dueAt, 5) : [dueAt + seconds * SECOND];
    const everySeconds = ((later.at(-1) ?? dueAt) - dueAt) / Math.max(1, later.length) / SECOND;
    return { id, name, at: iso(dueAt), everySeconds };
  });
}

function idle(ctx: BoardContext): Survey["idle"] {
  const longestThere = ctx.db.select().from(tickets).where(inColumn(ctx, "in-progress")).orderBy(tickets.position);
  return longestThere
    .limit(limit)
    .all()
    .filter(({ id }) => openJobsOn(ctx, id).length === 0)
    .map((ticket) => {
      const { id, title, updatedAt } = ticket;
      return { id, title, arrival: arrivalOf(ctx, ticket), touchedAt: iso(updatedAt) };
    });
}

/** In the last 24 hours. */
function finished(ctx: BoardContext): Survey["finished"] {
  const since = ctx.now - DAY;
  const newest = ctx.db.select().from(tickets).where(inColumn(ctx, "done")).orderBy(desc(tickets.position));
  return newest
    .limit(limit)
    .all()
    .filter(({ updatedAt }) => updatedAt > since)
    .flatMap((ticket) => {
      const { id, title } = ticket;
      const arrival = arrivalOf(ctx, ticket);
      if (arrival.seq === 0 || Date.parse(arrival.at) <= since) return [];
      const isMerged = changesOn(ctx, id).some(({ state }) => state === "merged");
      const cost = sumCosts(newestRuns(ctx, eq(runs.ticketId, id), limits.pageItems).flatMap(costOf));
      return { id, title, arrival, isMerged, cost };
    });
}

function recentPast(ctx: BoardContext): Pick<Survey, "days" | "busiest" | "usualRunsPerTicket" | "usualCycleSeconds"> {
  const today = dayOf(ctx.now);
  const days = readDays(ctx, today - 2 * WEEK_DAYS - 1, today);
  const perTicket = (some: typeof days) =>
    costsBy(
      "ticketId",
      some.flatMap(({ figures }) => figures.costs.filter(({ ticketId }) => ticketId !== null)),
    );
  const mostRuns = perTicket(days.filter(({ day }) => day > today - WEEK_DAYS))
    .sort((one, other) => other.runs - one.runs)
    .slice(0, limit);
  // Without the busiest, which on a young board would be its own yardstick.
  const others = perTicket(days).filter(({ ticketId }) => ticketId !== mostRuns[0]?.ticketId);
  return {
    days: days.map(({ day, figures }) => ({
      day,
      ...sumCosts(figures.costs),
      failures: figures.failures.reduce((sum, { count }) => sum + count, 0),
      finished: figures.finished.tickets,
    })),
    busiest: mostRuns.flatMap(({ ticketId, ...cost }) => {
      const ticket = findTicket(ctx, ticketId);
      return ticket && roleOf(ctx, ticket) !== "done" ? { id: ticket.id, title: ticket.title, cost } : [];
    }),
    usualRunsPerTicket: median(others.map(({ runs }) => runs)),
    usualCycleSeconds: median(days.flatMap(({ figures }) => figures.cycleSeconds)),
  };
}
