import type { Board, ColumnRole } from "../../protocol/boards.ts";
import type { Job } from "../../protocol/jobs.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { namesMentioned } from "../../protocol/words.ts";
import { isAgent, roleOf } from "../board/context.ts";

const listening: (ColumnRole | null)[] = ["todo", "in-progress", "blocked", "review"];

/** What a comment will set off under the default automations. Null when it only joins the timeline. */
export function foresee(board: Board, ticket: Ticket, current: Job | undefined, body: string) {
  // A check, a merge or a command hears no comment.
  const job = current?.agent ? current : undefined;
  const called = [...namesMentioned(body)].filter((name) => isAgent(board, name) && name !== job?.agent);
  if (called.length > 0) {
    const steers = job?.state === "running" ? ` Steers ${job.agent}'s live run.` : "";
    return { verb: "Comment and start", effect: `Starts ${called.join(", ")} on this ticket.${steers}` };
  }
  if (job?.state === "running") return { verb: "Steer", effect: `Steers ${job.agent}'s live run.` };
  if (job) return { verb: "Comment", effect: `${job.agent} will read it when its run starts.` };
  if (!isAgent(board, ticket.assignee) || !listening.includes(roleOf(board, ticket.status))) return null;
  return { verb: "Comment and start", effect: `Starts ${ticket.assignee} on this ticket.` };
}
