import { desc, eq } from "drizzle-orm";
import type { BoardProblem } from "../../../protocol/boards.ts";
import { limits } from "../../../protocol/limits.ts";
import { iso } from "../../../protocol/time.ts";
import { given, prepared, rowsBy } from "../../runtime/prepared.ts";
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

const byKey = rowsBy(problems, problems.key);

export function clearProblem(ctx: BoardContext, key: string): void {
  const [cleared] = byKey(ctx, key);
  if (!cleared) return;
  ctx.db.delete(problems).where(eq(problems.key, key)).run();
  appendEvent(ctx, "problem.cleared", cleared.ticketId, { key });
}

const keysUnder = prepared((db) =>
  db
    .select({ key: problems.key })
    .from(problems)
    .where(startsWith(problems.key, given("prefix"))),
);

export const problemKeys = (ctx: BoardContext, prefix: string) =>
  keysUnder(ctx)
    .all({ prefix })
    .map(({ key }) => key);

export function listProblems(ctx: BoardContext): BoardProblem[] {
  const rows = ctx.db.select().from(problems).orderBy(desc(problems.raisedAt)).limit(limits.pageItems).all();
  return rows.map((row) => ({ ...row, raisedAt: iso(row.raisedAt) }));
}
