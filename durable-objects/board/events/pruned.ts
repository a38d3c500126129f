/** How far `board/retention/` has come, for those below it that must tell what is gone from what never was. */
import { refuse } from "../../../protocol/refusal.ts";
import type { BoardContext } from "../context.ts";
import { prunedEvents } from "./schema.ts";

export const prunedUpTo = ({ db }: BoardContext) => db.select().from(prunedEvents).get()?.seq ?? 0;

export function setPrunedUpTo({ db }: BoardContext, seq: number): void {
  db.insert(prunedEvents).values({ id: 1, seq }).onConflictDoUpdate({ target: prunedEvents.id, set: { seq } }).run();
}

export function noSuch(ctx: BoardContext, what: string) {
  const why = prunedUpTo(ctx) > 0 ? " If it was an old one, it has been removed, as the board's policy has it." : "";
  return refuse("not-found", `This board has no ${what}.${why}`);
}
