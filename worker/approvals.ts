import { visibleBoards } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor } from "../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../protocol/actors.ts";
import { limits } from "../protocol/limits.ts";
import type { Reply } from "../protocol/operations.ts";
import { type ShortPaging, shortPage } from "../protocol/paging.ts";
import { askBoards } from "./ask.ts";

export async function listPendingApprovals(
  env: Bindings,
  actor: Actor,
  input: ShortPaging,
): Promise<Reply<"listPendingApprovals">> {
  const call = callerFor(env, actor);
  const { answers, unreachable } = await askBoards(await visibleBoards(openDatabase(env.DB), actor), (slug) =>
    call("listApprovals", { slug, state: "pending", limit: limits.pageItems }),
  );

  const pending = answers.flatMap(({ items }) => items.toReversed());
  return {
    ...shortPage(
      pending.sort((one, other) => one.createdAt.localeCompare(other.createdAt)),
      input,
    ),
    unreachable,
  };
}
