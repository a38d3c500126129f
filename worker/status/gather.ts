import { visibleBoards } from "../../directory/boards.ts";
import { openDatabase } from "../../directory/context.ts";
import type { Bindings } from "../../durable-objects/runtime/bindings.ts";
import { callerFor } from "../../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../../protocol/actors.ts";
import type { Backlog, Status } from "../../protocol/status.ts";
import { iso } from "../../protocol/time.ts";
import { answerOrNull } from "../ask.ts";
import { mergeInbox } from "./inbox.ts";
import { judge } from "./judge.ts";

export async function getStatus(env: Bindings, actor: Actor): Promise<Status> {
  const { facts, silent, inbox } = await askStores(env, actor);
  return { ...facts, ...judge(facts, silent), inbox };
}

/** Asks every store afresh. One that does not answer is shown as unknown, and holds up none of the others. */
export async function askStores(env: Bindings, actor: Actor) {
  const call = callerFor(env, actor);
  const backlogs: Status["backlogs"] = [];
  const silent: string[] = [];

  async function ask<Part>(store: string, asked: Promise<{ status: Part; backlog: Backlog }>): Promise<Part | null> {
    const answer = await answerOrNull(store, asked);
    if (!answer) silent.push(store);
    else if (answer.backlog.pending + answer.backlog.deadLetters > 0) backlogs.push({ store, ...answer.backlog });
    return answer?.status ?? null;
  }

  const entries = await visibleBoards(openDatabase(env.DB), actor);
  const [workspace, alerting, ...answers] = await Promise.all([
    ask("workspace", call("inspectWorkspace", {})),
    ask("alerts", call("inspectAlerts", {})),
    ...entries.map(async ({ slug, name, createdAt }) => {
      const [board, monitors] = await Promise.all([
        ask(`board/${slug}`, call("inspectBoard", { slug })),
        ask(`monitors/${slug}`, call("inspectMonitors", { slug })),
      ]);
      return { slug, name, createdAt: iso(createdAt), work: board?.work ?? null, inbox: board?.inbox, monitors };
    }),
  ]);

  const boards = answers.map(({ inbox: _, ...board }) => board);
  const facts = { at: iso(Date.now()), halt: workspace?.halt ?? null, alerting, boards, backlogs };
  return { facts, silent, inbox: mergeInbox(alerting, answers, workspace?.inbox) };
}
