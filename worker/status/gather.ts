import { visibleBoards } from "../../directory/boards.ts";
import { openDatabase } from "../../directory/context.ts";
import type { Bindings } from "../../durable-objects/runtime/bindings.ts";
import { callerFor } from "../../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../../protocol/actors.ts";
import type { Backlog, Status } from "../../protocol/status.ts";
import { iso, SECOND } from "../../protocol/time.ts";
import { judge } from "./judge.ts";

const PATIENCE_MS = 5 * SECOND;

/** Asks every store afresh. One that does not answer is shown as unknown, and holds up none of the others. */
export async function getStatus(env: Bindings, actor: Actor): Promise<Status> {
  const call = callerFor(env, actor);
  const backlogs: Status["backlogs"] = [];
  const silent: string[] = [];

  async function ask<Part>(store: string, answer: Promise<{ status: Part; backlog: Backlog }>): Promise<Part | null> {
    const late = Promise.withResolvers<never>();
    const timer = setTimeout(() => late.reject(new Error("It took too long.")), PATIENCE_MS);
    try {
      const { status, backlog } = await Promise.race([answer, late.promise]);
      if (backlog.pending + backlog.deadLetters > 0) backlogs.push({ store, ...backlog });
      return status;
    } catch (error) {
      console.error(`The store ${store} did not answer.`, error);
      silent.push(store);
      return null;
    } finally {
      clearTimeout(timer);
    }
  }

  const entries = await visibleBoards(openDatabase(env.DB), actor);
  const [halt, alerting, ...boards] = await Promise.all([
    ask("workspace", call("inspectWorkspace", {})),
    ask("alerts", call("inspectAlerts", {})),
    ...entries.map(async ({ slug, name, createdAt }) => {
      const [work, monitors] = await Promise.all([
        ask(`board/${slug}`, call("inspectBoard", { slug })),
        ask(`monitors/${slug}`, call("inspectMonitors", { slug })),
      ]);
      return { slug, name, createdAt: iso(createdAt), work, monitors };
    }),
  ]);

  const facts = { at: iso(Date.now()), halt, alerting, boards, backlogs };
  return { ...facts, ...judge(facts, silent) };
}
