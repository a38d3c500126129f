/** What a run's report adds to the record of kickbacks. */

import type { Directive } from "../../../protocol/cycles.ts";
import type { DocumentRevision } from "../../../protocol/documents.ts";
import { limits } from "../../../protocol/limits.ts";
import type { AgentResponse } from "../../../protocol/steering.ts";
import type { Comment } from "../../../protocol/tickets.ts";
import { excerpt, shorten } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { documentsOn } from "../documents/documents.ts";
import type { RunRow } from "../ledger/schema.ts";
import type { CycleRow } from "./schema.ts";
import { openCycle, settleCycle, unsettledOn, updateCycle } from "./store.ts";

/** `corrections` are the comments that the run was given on work that its agent had handed in. */
export function recordResponses(ctx: BoardContext, run: RunRow, corrections: Comment[]): void {
  const { ticketId, agent, steering, report } = run;
  if (ticketId === null || agent === null) return;
  const responses = report?.responses ?? [];
  const given = unsettledOn(ctx, ticketId).filter(({ id }) => steering?.cycleIds.includes(id));
  const reported = new Map(given.map((cycle) => [cycle, responses.filter(({ cycleId }) => cycleId === cycle.id)]));

  for (const { id, author, body, createdAt } of corrections) {
    const own = responses.filter(({ commentId }) => commentId === id);
    const directives = own.filter(({ takenAs }) => takenAs === "directive");
    if (own.length > 0 && directives.length === 0) continue;

    const same = [...reported.keys()].find((cycle) => isSaidAgain(cycle, body));
    const said = { commentId: id, text: shorten(body, limits.responseChars) };
    const earlier = (same && reported.get(same)) ?? [];
    if (same) reported.delete(same);
    const cycle = same
      ? updateCycle(ctx, same, { ...said, text: same.text || said.text })
      : openCycle(ctx, { ...said, ticketId, agent, kind: "comment", by: author, createdAt: Date.parse(createdAt) });
    reported.set(cycle, [...new Set([...earlier, ...directives])]);
  }

  for (const [cycle, own] of reported) {
    if (own.length > 0) settleCycle(ctx, cycle, run, own.map(toDirective));
    else if (cycle.state === "waiting") settleCycle(ctx, cycle, run, [inferred(ctx, cycle, run)]);
  }
}

/** Sending a ticket back and saying why are one kickback, and so are a rejection's note and the comment that it becomes. */
const isSaidAgain = ({ kind, state, commentId, text }: CycleRow, body: string) =>
  (kind === "reopening" || kind === "approval") && state === "waiting" && commentId === null && body.endsWith(text);

const toDirective = ({ asked, response, open = false }: AgentResponse): Directive => ({ asked, response, open });

/** For a report that does not say: it is open unless the run finished with a change or a new document. */
function inferred(ctx: BoardContext, { ticketId, text }: CycleRow, run: RunRow): Directive {
  const isOwn = ({ author, createdAt }: DocumentRevision) =>
    author.name === run.agent && Date.parse(createdAt) >= run.startedAt;
  const hasMade = Boolean(run.change?.commits) || documentsOn(ctx, ticketId).some(isOwn);
  return {
    asked: excerpt(text),
    response: excerpt(run.summary ?? ""),
    open: run.report?.outcome === "blocked" || !hasMade,
  };
}
