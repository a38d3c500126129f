import { and, eq, isNotNull, sql } from "drizzle-orm";
import { refuseField } from "../../protocol/refusal.ts";
import type { Context } from "../runtime/context.ts";
import { alerts, boards } from "./schema.ts";

export const allBoards = ({ db }: Context) =>
  db
    .select()
    .from(boards)
    .all()
    .map(({ slug }) => slug);

export const hasBoard = ({ db }: Context, slug: string) =>
  db.select().from(boards).where(eq(boards.slug, slug)).get() !== undefined;

export function checkBoard(ctx: Context, field: string, slug: string | null | undefined): void {
  if (slug && !hasBoard(ctx, slug)) throw refuseField(field, `There is no board "${slug}"`);
}

/** What is left of an earlier board with this slug becomes the workspace's, so that the new board's people see none of it. */
export function addBoard({ db }: Context, slug: string): void {
  db.insert(boards).values({ slug }).onConflictDoNothing().run();
  db.update(alerts)
    .set({ board: null, identity: sql`${alerts.id} || ':' || ${alerts.identity}` })
    .where(and(eq(alerts.board, slug), isNotNull(alerts.resolvedAt)))
    .run();
  db.update(alerts).set({ triage: null }).where(sql`${alerts.triage} ->> 'board' = ${slug}`).run();
}

export function dropBoard({ db }: Context, slug: string): void {
  db.delete(boards).where(eq(boards.slug, slug)).run();
}
