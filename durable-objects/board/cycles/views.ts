import { and, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import type { Cycle, CycleFilter } from "../../../protocol/cycles.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../../protocol/paging.ts";
import { iso } from "../../../protocol/time.ts";
import type { BoardContext } from "../context.ts";
import { findLesson } from "../lessons/queries.ts";
import { requireTicket } from "../tickets/read.ts";
import { wordsIn } from "../tickets/search.ts";
import { type CycleRow, cycles } from "./schema.ts";
import { newestCycles } from "./store.ts";

export function matching({ q, ticketId, agent, kind, stage, state, since }: CycleFilter): SQL | undefined {
  return and(
    q?.trim()
      ? sql`${cycles.id} in (select rowid from cycle_search where cycle_search match ${wordsIn(q)})`
      : undefined,
    ticketId ? eq(cycles.ticketId, ticketId) : undefined,
    agent ? eq(cycles.agent, agent) : undefined,
    kind && eq(cycles.kind, kind),
    stage && eq(cycles.stage, stage),
    state && eq(cycles.state, state),
    since ? gte(cycles.updatedAt, Date.parse(since)) : undefined,
  );
}

/** An agent is shown no rule that a person has not accepted. */
export function lessonOf(ctx: BoardContext, lessonId: number | null): Cycle["lesson"] {
  const lesson = findLesson(ctx, lessonId);
  if (!lesson || (ctx.actor.role === "agent" && lesson.state !== "accepted")) return null;
  return { id: lesson.id, rule: lesson.rule, state: lesson.state };
}

function showCycle(ctx: BoardContext, { words: _, lessonId, createdAt, updatedAt, ...cycle }: CycleRow): Cycle {
  return {
    ...cycle,
    ticketTitle: requireTicket(ctx, cycle.ticketId).title,
    lesson: lessonOf(ctx, lessonId),
    createdAt: iso(createdAt),
    updatedAt: iso(updatedAt),
  };
}

export function listCycles(ctx: BoardContext, input: Input<"listCycles">): Reply<"listCycles"> {
  const afterCursor = input.cursor === undefined ? undefined : lt(cycles.id, numberInCursor(input.cursor));
  return toPage(
    newestCycles(ctx, and(matching(input), afterCursor), input.limit + 1),
    input,
    (cycle) => cycle.id,
    (cycle) => showCycle(ctx, cycle),
  );
}
