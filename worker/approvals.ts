import { visibleBoards } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor } from "../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../protocol/actors.ts";
import { limits } from "../protocol/limits.ts";
import type { Reply } from "../protocol/operations.ts";
import { wholePage } from "../protocol/paging.ts";

/** Asks every board afresh. One that does not answer is named, so that an empty inbox can be trusted. */
export async function listPendingApprovals(env: Bindings, actor: Actor): Promise<Reply<"listPendingApprovals">> {
  const call = callerFor(env, actor);
  const slugs = (await visibleBoards(openDatabase(env.DB), actor)).map(({ slug }) => slug);
  const answers = await Promise.allSettled(
    slugs.map((slug) => call("listApprovals", { slug, state: "pending", limit: limits.pageItems })),
  );

  const pending = answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value.items.toReversed() : []));
  const unreachable = slugs.filter((_, index) => answers[index]?.status === "rejected");
  return { ...wholePage(pending.sort((one, other) => one.createdAt.localeCompare(other.createdAt))), unreachable };
}
