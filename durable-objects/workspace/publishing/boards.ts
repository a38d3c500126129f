/** What the queues do when a board is halted or deleted. */
import { and, eq } from "drizzle-orm";
import type { Input } from "../../../protocol/operations.ts";
import { iso } from "../../../protocol/time.ts";
import type { Context } from "../../runtime/context.ts";
import { move } from "./moves.ts";
import { allQueues, inState, publicationsWhere, requireQueue, savePublication, saveQueue } from "./queries.ts";
import { askAfresh } from "./queues.ts";
import { recall } from "./release.ts";
import { haltedBoards, publications } from "./schema.ts";

const ofBoard = (slug: string) => eq(publications.board, slug);
const onTheirWay = (ctx: Context, slug: string) => publicationsWhere(ctx, and(inState(["sending"]), ofBoard(slug)));

export function hearOfBoardHalt(ctx: Context, { slug, isHalted }: Input<"hearOfBoardHalt">): null {
  ctx.db.delete(haltedBoards).where(eq(haltedBoards.slug, slug)).run();
  if (!isHalted) return null;
  ctx.db.insert(haltedBoards).values({ slug }).run();
  // Its item may be waiting for the runner of another board, which is not halted.
  for (const item of onTheirWay(ctx, slug)) recall(ctx, requireQueue(ctx, item.queue), item);
  return null;
}

/** A later board may take the same slug, and must inherit neither this one's items nor its place in a queue. */
export function leaveQueues(ctx: Context, slug: string): void {
  hearOfBoardHalt(ctx, { slug, isHalted: false });
  for (const item of publicationsWhere(ctx, and(inState(["pending", "approved"]), ofBoard(slug)))) {
    move(ctx, item, "withdrawn", { board: null, decidedBy: null, note: "Its board was deleted" });
  }
  for (const item of onTheirWay(ctx, slug)) {
    recall(ctx, requireQueue(ctx, item.queue), savePublication(ctx, item, { recalledAs: "withdrawn" }));
  }
  ctx.db.update(publications).set({ board: null, ticketId: null, run: null }).where(ofBoard(slug)).run();

  for (const queue of allQueues(ctx)) {
    const { name, boards, destination } = queue;
    if (boards?.includes(slug)) saveQueue(ctx, name, { boards: boards.filter((each) => each !== slug) });
    if (destination.type !== "command" || destination.board !== slug) continue;
    const lastError = { at: iso(ctx.now), what: "The board that ran its command was deleted, so it is paused" };
    saveQueue(ctx, name, { paused: true, lastError });
    askAfresh(ctx, queue);
  }
}
