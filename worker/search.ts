import { noSuchBoard, visibleBoards } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor } from "../durable-objects/runtime/dispatch.ts";
import { type Actor, requireAccess } from "../protocol/actors.ts";
import { limits } from "../protocol/limits.ts";
import type { Input, Reply } from "../protocol/operations.ts";
import { badCursor, numberInCursor } from "../protocol/paging.ts";
import { FoundIn, type SearchResult } from "../protocol/search.ts";
import { askBoards } from "./ask.ts";

/** Each board's own order. A relevance score would not do, since it means something else in each index. */
const bestFirst = (one: SearchResult, other: SearchResult) =>
  FoundIn.options.indexOf(one.foundIn) - FoundIn.options.indexOf(other.foundIn) ||
  other.createdAt.localeCompare(one.createdAt);

/** The cursor is an offset, so each board is asked for all that could come before the page's end. */
export async function searchTickets(
  env: Bindings,
  actor: Actor,
  { q, board, limit, cursor = "0" }: Input<"searchTickets">,
): Promise<Reply<"searchTickets">> {
  const start = numberInCursor(cursor);
  if (!Number.isInteger(start) || start < 0 || start >= limits.searchResults) throw badCursor();
  const end = Math.min(start + limit, limits.searchResults);

  const call = callerFor(env, actor);
  const { answers, unreachable } = await askBoards(await boardsToAsk(env, actor, board), (slug) =>
    call("searchBoard", { slug, q, limit: end + 1 }),
  );

  const results = answers.flat().sort(bestFirst);
  const hasMore = results.length > end && end < limits.searchResults;
  return { items: results.slice(start, end), nextCursor: hasMore ? String(end) : null, unreachable };
}

async function boardsToAsk(env: Bindings, actor: Actor, only: string | undefined): Promise<{ slug: string }[]> {
  const boards = await visibleBoards(openDatabase(env.DB), actor);
  if (only === undefined) return boards;
  requireAccess(actor, only);
  if (!boards.some(({ slug }) => slug === only)) throw noSuchBoard(only);
  return [{ slug: only }];
}
