import { noSuchBoard, visibleBoards } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor } from "../durable-objects/runtime/dispatch.ts";
import { type Actor, requireAccess } from "../protocol/actors.ts";
import { limits } from "../protocol/limits.ts";
import type { Input, Reply } from "../protocol/operations.ts";
import { badCursor, numberInCursor } from "../protocol/paging.ts";
import { FoundIn, type SearchResult } from "../protocol/search.ts";
import { answerOrNull } from "./patience.ts";

/** Each board's own order. A relevance score would not do, since it means something else in each index. */
const bestFirst = (one: SearchResult, other: SearchResult) =>
  FoundIn.options.indexOf(one.foundIn) - FoundIn.options.indexOf(other.foundIn) ||
  other.createdAt.localeCompare(one.createdAt);

/** Asks each board's own index. One that does not answer is named, so that finding nothing can be trusted. */
export async function searchTickets(
  env: Bindings,
  actor: Actor,
  { q, board, limit, cursor = "0" }: Input<"searchTickets">,
): Promise<Reply<"searchTickets">> {
  const start = numberInCursor(cursor);
  if (!Number.isInteger(start) || start < 0 || start >= limits.searchResults) throw badCursor();
  const end = Math.min(start + limit, limits.searchResults);

  const slugs = await boardsToAsk(env, actor, board);
  const call = callerFor(env, actor);
  const answers = await Promise.all(
    slugs.map((slug) => answerOrNull(`board/${slug}`, call("searchBoard", { slug, q, limit: end + 1 }))),
  );

  const results = answers.flatMap((answer) => answer ?? []).sort(bestFirst);
  return {
    items: results.slice(start, end),
    nextCursor: results.length > end && end < limits.searchResults ? String(end) : null,
    unreachable: slugs.filter((_, index) => answers[index] === null),
  };
}

async function boardsToAsk(env: Bindings, actor: Actor, only: string | undefined): Promise<string[]> {
  const slugs = (await visibleBoards(openDatabase(env.DB), actor)).map(({ slug }) => slug);
  if (only === undefined) return slugs;
  requireAccess(actor, only);
  if (!slugs.includes(only)) throw noSuchBoard(only);
  return [only];
}
