import { readMarks } from "../../directory/briefing-marks.ts";
import { openDatabase } from "../../directory/context.ts";
import type { Bindings } from "../../durable-objects/runtime/bindings.ts";
import { callerFor } from "../../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../../protocol/actors.ts";
import type { Briefing } from "../../protocol/briefing.ts";
import type { Input } from "../../protocol/operations.ts";
import { askBoards } from "../ask.ts";
import { askStores } from "../status/gather.ts";
import { compose } from "./compose.ts";

export async function getBriefing(env: Bindings, actor: Actor, input: Input<"getBriefing">): Promise<Briefing> {
  const call = callerFor(env, actor);
  const { facts: status, inbox, silent } = await askStores(env, actor);
  const answering = status.boards.flatMap(({ work, ...board }) => (work ? { ...board, work } : []));
  const surveyed = await askBoards(answering, async (slug) => {
    const waitingIds = inbox.items.flatMap((item) => (item.board === slug && "ticketId" in item ? item.ticketId : []));
    return [slug, await call("surveyBoard", { slug, waitingIds })] as const;
  });
  const surveys = new Map(surveyed.answers);
  const boards = answering.flatMap((board) => {
    const survey = surveys.get(board.slug);
    return survey ? { ...board, ...survey } : [];
  });
  const unreachable = [...silent, ...surveyed.unreachable.map((slug) => `board/${slug}`)].sort();

  const now = Date.parse(status.at);
  const composed = compose({ now, timeZone: input.timeZone, status, inbox, boards, unreachable });
  const ids = composed.map(({ id }) => id);
  const marks = await readMarks(openDatabase(env.DB), actor, ids, now);
  const items = composed.map((item) => ({ ...item, mark: marks.get(item.id) ?? null }));
  return { at: status.at, items: items.filter(({ mark }) => input.all || !mark), marked: marks.size, unreachable };
}
