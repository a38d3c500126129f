/** A turn is one job of the improver's. It carries its cursor, which is stored only once that job has succeeded. */

import { and, eq } from "drizzle-orm";
import { IMPROVER } from "../../../protocol/agent-names.ts";
import type { ImproverBrief, NextTurn } from "../../../protocol/improver.ts";
import { isoOrNull } from "../../../protocol/time.ts";
import type { AgentInput } from "../agents/brief.ts";
import { isProposal } from "../changes/proposal.ts";
import { allUnmerged } from "../changes/queries.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { findRun, jobIsOpen, requireJob } from "../ledger/queries.ts";
import { type JobRow, jobs } from "../ledger/schema.ts";
import { columnWithRole } from "../tickets/columns.ts";
import { isAgent } from "../tickets/members.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import { tickets } from "../tickets/schema.ts";
import { digest, writeOut } from "./digest.ts";
import { beginning, cursorNow, findingsSince } from "./findings.ts";
import { type Cursor, improverTurns } from "./schema.ts";

interface TurnInput extends AgentInput {
  turn: { brief: ImproverBrief; cursor: Cursor };
}

const tasks: Record<ImproverBrief, string> = {
  instructions:
    "The evidence holds the corrections, failures, scores and denials since your last turn. Find what in the agents' " +
    "instructions would have prevented those that recur, and edit the Markdown under `.agents/`.",
  pipeline:
    "This turn is about the pipeline, and you can edit nothing. The evidence holds the misfired automations, long waits, " +
    "retries and costs since your last such turn. `get_board_insight` and `list_jobs` say more. Put at most three " +
    "suggestions in `followUps`, each with its evidence and the setting that a person should change, and none that " +
    "`list_tickets` already shows.",
};

const turnOf = ({ input }: JobRow) => (input as Partial<TurnInput> | null)?.turn;

const lastTurn = ({ db }: BoardContext, brief: ImproverBrief) =>
  db.select().from(improverTurns).where(eq(improverTurns.brief, brief)).get();

export function nextTurn(ctx: BoardContext, { brief }: { brief: ImproverBrief }): NextTurn {
  const last = lastTurn(ctx, brief);
  const { findings, omitted } = digest(findingsSince(ctx, brief, last?.cursor ?? beginning));
  const nothingNew = findings.length === 0 ? `Nothing is new${last ? " since its last turn" : ""}` : null;
  const whyNot = whyHeld(ctx, brief, last?.filedTicketIds ?? []) ?? nothingNew;
  return { brief, since: isoOrNull(last?.cursor.at ?? null), whyNot, findings, omitted };
}

/** Proposals do not pile up: what a person has yet to answer holds the next turn back, and its findings keep. */
function whyHeld(ctx: BoardContext, brief: ImproverBrief, filedTicketIds: number[]): string | null {
  if (!isAgent(ctx, IMPROVER)) return `The board has no agent called ${IMPROVER}`;
  const open = ctx.db
    .select()
    .from(jobs)
    .where(and(jobIsOpen, eq(jobs.agent, IMPROVER)));
  const underWay = open.all().find(turnOf);
  if (underWay) return `Its last turn, job ${underWay.id}, has not ended`;

  const isBlocked = and(eq(tickets.assignee, IMPROVER), eq(tickets.columnId, columnWithRole(ctx, "blocked").id));
  const blocked = ctx.db.select({ id: tickets.id }).from(tickets).where(isBlocked).get();
  if (blocked) return `Its ticket #${blocked.id} is blocked, and waits for a person`;

  if (brief === "pipeline") {
    const filed = filedTicketIds.flatMap((id) => findTicket(ctx, id) ?? []);
    const unread = filed.find((ticket) => roleOf(ctx, ticket) === "backlog");
    return unread ? `Its suggestion #${unread.id} still waits for a person` : null;
  }
  const proposal = allUnmerged(ctx).find(isProposal);
  return proposal ? `Its change on #${proposal.ticketId} has been neither merged nor closed` : null;
}

/** What the job for a turn is made of. */
export function orderFor(ctx: BoardContext, turn: NextTurn) {
  const { brief } = turn;
  const profile = brief === "pipeline" ? { access: "read-only" as const } : {};
  const input: TurnInput = { profile, env: {}, turn: { brief, cursor: cursorNow(ctx) } };
  return { context: tasks[brief], evidence: writeOut(turn), input };
}

export function endTurn(ctx: BoardContext, { data }: FreshEvent<"job.ended">): void {
  if (data.state !== "succeeded") return;
  const job = requireJob(ctx, data.jobId);
  const turn = turnOf(job);
  // A retry from the ticket of a blocked turn has its input, but was not handed its findings.
  if (!turn || job.cause.kind === "retry" || findRun(ctx, job.lastRunId)?.report?.outcome === "blocked") return;
  const filedTicketIds = ctx.events.flatMap(({ type, actor, ticketId }) =>
    type === "ticket.created" && actor.job?.id === job.id ? (ticketId ?? []) : [],
  );
  const ended = { ...turn, filedTicketIds };
  ctx.db.insert(improverTurns).values(ended).onConflictDoUpdate({ target: improverTurns.brief, set: ended }).run();
}
