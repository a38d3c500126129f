/** Tells the workspace what has become of a ticket that a message asked for, so that its sender can be told. */
import type { TicketOutcome } from "../../../protocol/messages.ts";
import { post } from "../../runtime/outbox.ts";
import { rowsBy } from "../../runtime/prepared.ts";
import { answersIn } from "../agents/answer.ts";
import { aboutOf } from "../changes/queries.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { findRun, isFree, requireJob } from "../ledger/queries.ts";
import { readSettings } from "../settings/settings.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { filedMessages } from "./schema.ts";

/** After all reactions, so that a report and the moves that follow from it are one outcome. */
export function tellOutcomes(ctx: BoardContext): void {
  const telling = ctx.events.filter((event) => isMove(event) || event.type === "job.ended");
  for (const [ticketId, events] of Map.groupBy(telling, (event) => event.ticketId)) {
    const ticket = isFollowed(ctx, ticketId) && findTicket(ctx, ticketId);
    const news = ticket && newsOf(ctx, ticket, events);
    if (!ticket || !news) continue;
    const outcome = { ...news, ticketId: ticket.id, title: ticket.title };
    post(ctx, "hearOfOutcome", { slug: readSettings(ctx).slug, outcome });
  }
}

/** An agent's move of its own ticket is told when its run ends, with its report. */
function isMove(event: FreshEvent): boolean {
  const isMidRun = event.actor.run !== undefined && event.actor.job?.ticketId === event.ticketId;
  return event.type === "ticket.changed" && event.data.status !== undefined && !isMidRun;
}

const filedOn = rowsBy(filedMessages, filedMessages.ticketId);

const isFollowed = (ctx: BoardContext, ticketId: number | null) =>
  ticketId !== null && filedOn(ctx, ticketId).some(({ wantsOutcomes }) => wantsOutcomes);

function newsOf(
  ctx: BoardContext,
  ticket: TicketRow,
  events: FreshEvent[],
): Pick<TicketOutcome, "kind" | "text"> | null {
  const job = events
    .flatMap((event) => (event.type === "job.ended" ? requireJob(ctx, event.data.jobId) : []))
    .find(({ state }) => state !== "cancelled");
  const run = job?.state === "succeeded" && !isFree(job) ? findRun(ctx, job.lastRunId) : undefined;
  const answers = answersIn(run?.report?.responses);

  const role = roleOf(ctx, ticket);
  const isHandedIn = job !== undefined && job.agent !== null && job.agent === ticket.assignee && !aboutOf(job);
  const hasArrived = (isHandedIn || events.some(isMove)) && !run?.onlyAnswered;
  if (hasArrived && (role === "review" || role === "blocked" || role === "done")) {
    const summary = job?.state === "failed" ? `The work stopped: ${job.endReason}.` : run?.summary;
    return { kind: role, text: [summary, ...answers].filter(Boolean).join("\n\n") };
  }
  return answers.length > 0 ? { kind: "answer", text: answers.join("\n\n") } : null;
}
