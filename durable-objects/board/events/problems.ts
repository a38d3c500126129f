import { desc, eq } from "drizzle-orm";
import type { BoardProblem } from "../../../protocol/boards.ts";
import { limits } from "../../../protocol/limits.ts";
import { iso } from "../../../protocol/time.ts";
import { given, prepared } from "../../runtime/prepared.ts";
import { startsWith } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "./events.ts";
import { problems } from "./schema.ts";

export type NewProblem = Omit<typeof problems.$inferInsert, "raisedAt">;

/** Announces a problem once, however often it is raised before it is cleared. */
export function raiseProblem(ctx: BoardContext, problem: NewProblem): void {
  const [added] = ctx.db
    .insert(problems)
    .values({ ...problem, raisedAt: ctx.now })
    .onConflictDoNothing()
    .returning()
    .all();
  if (!added) return;
  const { key, severity, title, detail, ticketId } = added;
  appendEvent(ctx, "problem.raised", ticketId, { key, severity, title, detail });
}

const byKey = prepared((db) =>
  db
    .select()
    .from(problems)
    .where(eq(problems.key, given("key"))),
);

export function clearProblem(ctx: BoardContext, key: string): void {
  const cleared = byKey(ctx).get({ key });
  if (!cleared) return;
  ctx.db.delete(problems).where(eq(problems.key, key)).run();
  appendEvent(ctx, "problem.cleared", cleared.ticketId, { key });
}

export function problemKeys(ctx: BoardContext, prefix: string): string[] {
  const rows = ctx.db.select({ key: problems.key }).from(problems).where(startsWith(problems.key, prefix)).all();
  return rows.map(({ key }) => key);
}

export function listProblems(ctx: BoardContext): BoardProblem[] {
  const rows = ctx.db.select().from(problems).orderBy(desc(problems.raisedAt)).limit(limits.pageItems).all();
  return rows.map((row) => ({ ...row, raisedAt: iso(row.raisedAt) }));
}
