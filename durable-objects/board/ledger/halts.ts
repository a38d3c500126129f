import { eq, lte } from "drizzle-orm";
import { authorOf } from "../../../protocol/calls.ts";
import type { Input } from "../../../protocol/operations.ts";
import type { Halt } from "../../../protocol/policy.ts";
import { iso, isoOrNull } from "../../../protocol/time.ts";
import type { Chore } from "../../runtime/context.ts";
import { earliestOf } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { clearProblem, raiseProblem } from "../events/problems.ts";
import { halts, type JobRow } from "./schema.ts";

/** Those that last until a person lifts them come first. */
export function listHalts({ db }: BoardContext): Halt[] {
  const rows = db.select().from(halts).orderBy(halts.until, halts.since).all();
  return rows.map((row) => ({ ...row, since: iso(row.since), until: isoOrNull(row.until) }));
}

/** The workspace that it was copied from may still be at work, or may have done since what is due here. */
export const isFreshlyRestored = (ctx: BoardContext) => listHalts(ctx).some(({ afterRestore }) => afterRestore);

export type Passage = Pick<JobRow, "agent" | "ticketId" | "isRepair">;

/** Every brake lets its own repair through. Nothing passes a person's halt. */
export function stops(halt: Halt, { agent, ticketId, isRepair }: Passage): boolean {
  if (halt.source === "usage-limit") return agent !== null;
  return halt.source !== "regression" || !(isRepair || (ticketId !== null && ticketId === halt.ticketId));
}

function setHalt(ctx: BoardContext, halt: typeof halts.$inferInsert): void {
  const { source, reason, by, until, ticketId, afterRestore = false } = halt;
  const before = ctx.db.select().from(halts).where(eq(halts.source, source)).get();
  ctx.db
    .insert(halts)
    .values(halt)
    .onConflictDoUpdate({ target: halts.source, set: { reason, by, until, ticketId, afterRestore } })
    .run();
  if (before?.reason !== reason) appendEvent(ctx, "board.halted", null, { source, reason });
}

export function liftHalt(ctx: BoardContext, source: Halt["source"]): void {
  const [lifted] = ctx.db.delete(halts).where(eq(halts.source, source)).returning().all();
  if (!lifted) return;
  appendEvent(ctx, "board.resumed", null, { source });
  clearProblem(ctx, `halt:${source}`);
}

export function haltForUsageLimit(ctx: BoardContext, until: number, detail: string): void {
  const reason = "The Claude account reached its usage limit";
  setHalt(ctx, { source: "usage-limit", reason, by: { kind: "system", name: "signalbox" }, since: ctx.now, until });
  raiseProblem(ctx, { key: "halt:usage-limit", severity: "warning", title: reason, detail });
}

export function haltForRegression(ctx: BoardContext, ticketId: number, reason: string, detail: string): void {
  setHalt(ctx, { source: "regression", reason, by: { kind: "system", name: "signalbox" }, since: ctx.now, ticketId });
  // A second regression under the same halt is news too.
  clearProblem(ctx, "halt:regression");
  raiseProblem(ctx, { key: "halt:regression", severity: "critical", title: reason, detail, ticketId });
}

export function haltBoard(ctx: BoardContext, { reason }: Input<"haltBoard">) {
  setHalt(ctx, { source: "person", reason, by: authorOf(ctx.actor), since: ctx.now, until: null });
  return { halts: listHalts(ctx) };
}

export function resumeBoard(ctx: BoardContext) {
  for (const { source } of listHalts(ctx)) if (source !== "workspace") liftHalt(ctx, source);
  return { halts: listHalts(ctx) };
}

export function copyWorkspaceHalt(ctx: BoardContext, { halt }: Input<"copyWorkspaceHalt">): null {
  if (halt) setHalt(ctx, { ...halt, since: Date.parse(halt.since), until: null });
  else liftHalt(ctx, "workspace");
  return null;
}

export const liftEndedHalts: Chore<BoardContext> = {
  dueAt: earliestOf(halts.until),

  run(ctx) {
    for (const { source } of ctx.db.select().from(halts).where(lte(halts.until, ctx.now)).all()) liftHalt(ctx, source);
  },
};
