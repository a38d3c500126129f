/** What a run's report adds to the record of kickbacks. */
import type { Directive } from "../../../protocol/cycles.ts";
import { limits } from "../../../protocol/limits.ts";
import type { AgentResponse } from "../../../protocol/steering.ts";
import type { Comment } from "../../../protocol/tickets.ts";
import { excerpt, shorten } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import type { RunRow } from "../ledger/schema.ts";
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

    // Sending a ticket back and saying why are one kickback.
    const wordless = [...reported.keys()].find(({ state, text }) => state === "waiting" && text === "");
    const said = { commentId: id, text: shorten(body, limits.responseChars) };
    if (wordless) reported.delete(wordless);
    const cycle = wordless
      ? updateCycle(ctx, wordless, said)
      : openCycle(ctx, { ...said, ticketId, agent, kind: "comment", by: author, createdAt: Date.parse(createdAt) });
    reported.set(cycle, directives);
  }

  for (const [cycle, own] of reported) {
    if (own.length > 0) settleCycle(ctx, cycle, run, own.map(toDirective));
    else if (cycle.state === "waiting") settleCycle(ctx, cycle, run, [inferred(cycle.text, run)]);
  }
}

const toDirective = ({ asked, response, open = false }: AgentResponse): Directive => ({ asked, response, open });

/** For a report that does not say: it is open unless the run finished with a change. */
const inferred = (text: string, { summary, report, change }: RunRow): Directive => ({
  asked: excerpt(text),
  response: excerpt(summary ?? ""),
  open: report?.outcome === "blocked" || !change?.commits,
});
