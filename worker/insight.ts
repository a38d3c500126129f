import { visibleBoards } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import { periodOf, summarise } from "../durable-objects/board/insight/summary.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor } from "../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../protocol/actors.ts";
import type { Insight } from "../protocol/insight.ts";
import type { Input } from "../protocol/operations.ts";

/** Asks every board afresh. One that does not answer is named, so that a low total can be trusted. */
export async function getInsight(env: Bindings, actor: Actor, input: Input<"getInsight">): Promise<Insight> {
  const period = periodOf(input, Date.now());
  const call = callerFor(env, actor);
  const slugs = (await visibleBoards(openDatabase(env.DB), actor)).map(({ slug }) => slug);
  const answers = await Promise.allSettled(slugs.map((slug) => call("readFigures", { slug, ...period })));

  const figures = answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  const unreachable = slugs.filter((_, index) => answers[index]?.status === "rejected");
  return summarise(period, figures, unreachable);
}
