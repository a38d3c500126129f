import { and, eq, inArray, type SQL } from "drizzle-orm";
import { type Actor, boardsOf, maySee } from "../../../protocol/actors.ts";
import type { PublicationState } from "../../../protocol/publishing.ts";
import { refuse } from "../../../protocol/refusal.ts";
import type { Context } from "../../runtime/context.ts";
import { isAmong } from "../../runtime/sql.ts";
import { type PublicationRow, publications, type QueueRow, queues } from "./schema.ts";

export const needingAnswer: PublicationState[] = ["pending", "unknown", "failed"];
export const openStates: PublicationState[] = [...needingAnswer, "approved", "sending"];
/** Those that count against a queue's rules. */
export const releasedStates: PublicationState[] = ["sending", "unknown", "published"];

export const allQueues = ({ db }: Context) => db.select().from(queues).orderBy(queues.name).all();

export const isOpenTo = ({ boards }: QueueRow, slug: string) => boards?.includes(slug) ?? true;

export const visibleQueues = (ctx: Context) =>
  allQueues(ctx).filter((queue) => boardsOf(ctx.actor)?.some((slug) => isOpenTo(queue, slug)) ?? true);

export function requireQueue({ db }: Context, name: string): QueueRow {
  const queue = db.select().from(queues).where(eq(queues.name, name)).get();
  if (!queue) throw refuse("not-found", `There is no publishing queue "${name}".`);
  return queue;
}

export const saveQueue = ({ db }: Context, name: string, changes: Partial<QueueRow>) =>
  db.update(queues).set(changes).where(eq(queues.name, name)).returning().get();

export const inState = (states: PublicationState[], queue?: string) =>
  and(inArray(publications.state, states), queue === undefined ? undefined : eq(publications.queue, queue));

export function visibleTo(actor: Actor): SQL | undefined {
  const boards = boardsOf(actor);
  return boards === null ? undefined : isAmong(publications.board, boards);
}

/** Oldest first. */
export const publicationsWhere = ({ db }: Context, where: SQL | undefined) =>
  db.select().from(publications).where(where).orderBy(publications.id).all();

export const findPublication = (ctx: Context, id: number) => publicationsWhere(ctx, eq(publications.id, id))[0];

export function requirePublication(ctx: Context, id: number): PublicationRow {
  const item = findPublication(ctx, id);
  if (!item || !maySee(ctx.actor, item.board)) throw refuse("not-found", `There is no publication ${id}.`);
  return item;
}

export const savePublication = ({ db }: Context, { id }: PublicationRow, changes: Partial<PublicationRow>) =>
  db.update(publications).set(changes).where(eq(publications.id, id)).returning().get();
