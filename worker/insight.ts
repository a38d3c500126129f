import { visibleBoards } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import { periodOf, summarise } from "../durable-objects/board/insight/summary.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor } from "../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../protocol/actors.ts";
import type { Insight } from "../protocol/insight.ts";
import type { Input } from "../protocol/operations.ts";
import { askBoards } from "./ask.ts";

export async function getInsight(env: Bindings, actor: Actor, input: Input<"getInsight">): Promise<Insight> {
  const period = periodOf(input, Date.now());
  const call = callerFor(env, actor);
  const boards = await visibleBoards(openDatabase(env.DB), actor);
  const { answers, unreachable } = await askBoards(boards, (slug) => call("readFigures", { slug, ...period }));
  return summarise(period, answers.flat(), unreachable);
}
