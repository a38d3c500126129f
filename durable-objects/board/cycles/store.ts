import { and, desc, eq, inArray, lte, type SQL } from "drizzle-orm";
import type { CycleStage, Directive } from "../../../protocol/cycles.ts";
import { limits } from "../../../protocol/limits.ts";
import { shorten } from "../../../protocol/words.ts";
import { given, prepared } from "../../runtime/prepared.ts";
import { changesOn } from "../changes/queries.ts";
import type { BoardContext } from "../context.ts";
import { documentsOn } from "../documents/documents.ts";
import { appendEvent } from "../events/events.ts";
import type { RunRow } from "../ledger/schema.ts";
import { allStages } from "../workflow/stages.ts";
import { type CycleRow, cycles } from "./schema.ts";

export type Kickback = Pick<CycleRow, "ticketId" | "kind" | "agent" | "by" | "text"> &
  Partial<Pick<CycleRow, "commentId" | "createdAt">>;

export const newestCycles = ({ db }: BoardContext, where: SQL | undefined, limit: number) =>
  db.select().from(cycles).where(where).orderBy(desc(cycles.id)).limit(limit).all();

const unsettledByTicket = prepared((db) =>
  db
    .select()
    .from(cycles)
    .where(and(eq(cycles.ticketId, given("ticketId")), inArray(cycles.state, ["waiting", "open"])))
    .orderBy(desc(cycles.id))
    .limit(limits.reportItems),
);

/** Oldest first. */
export function unsettledOn(ctx: BoardContext, ticketId: number): CycleRow[] {
  return unsettledByTicket(ctx).all({ ticketId }).reverse();
}

/** The document that the agent is the writer of, or else the furthest that the ticket's work has come. */
function stageOf(ctx: BoardContext, { ticketId, agent }: Kickback): CycleStage {
  const own = allStages(ctx).flatMap(({ writer, document }) => (writer === agent ? document : []));
  if (own.length === 0 && changesOn(ctx, ticketId).length > 0) return "code";
  const written = documentsOn(ctx, ticketId).filter(({ name, author }) => own.includes(name) || author.name === agent);
  return (["plan", "spec"] as const).find((stage) => written.some(({ name }) => name === stage)) ?? "code";
}

export function openCycle(ctx: BoardContext, kickback: Kickback): CycleRow {
  const { createdAt = ctx.now } = kickback;
  const stage = stageOf(ctx, kickback);
  const text = shorten(kickback.text, limits.responseChars);
  const cycle = ctx.db
    .insert(cycles)
    .values({ ...kickback, stage, text, state: "waiting", directives: [], createdAt, updatedAt: ctx.now })
    .returning()
    .get();
  ctx.db
    .delete(cycles)
    .where(lte(cycles.id, cycle.id - limits.cyclesKept))
    .run();
  return announce(ctx, cycle);
}

export function updateCycle(ctx: BoardContext, { id }: CycleRow, changes: Partial<CycleRow>): CycleRow {
  const update = ctx.db.update(cycles).set({ ...changes, updatedAt: ctx.now });
  return announce(ctx, update.where(eq(cycles.id, id)).returning().get());
}

/** What a run says takes the place of the directives that were open. */
export function settleCycle(ctx: BoardContext, cycle: CycleRow, run: RunRow, reported: Directive[]): void {
  const directives = [...cycle.directives.filter(({ open }) => !open), ...reported].slice(-limits.reportItems);
  updateCycle(ctx, cycle, {
    directives,
    words: directives.map(({ asked, response }) => `${asked}\n${response}`).join("\n"),
    state: directives.some(({ open }) => open) ? "open" : "settled",
    runId: run.id,
    lessonId: run.proposedLessonId ?? cycle.lessonId,
  });
}

function announce(ctx: BoardContext, cycle: CycleRow): CycleRow {
  appendEvent(ctx, "cycle.changed", cycle.ticketId, { cycleId: cycle.id, state: cycle.state });
  return cycle;
}
