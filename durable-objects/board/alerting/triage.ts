/** The board's side of a triage: one ticket for the triage agent, and word to `Alerts` of how it goes. */
import { and, eq } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { TRIAGE_AGENT, type TriageNews } from "../../../protocol/triage.ts";
import { shorten } from "../../../protocol/words.ts";
import { post } from "../../runtime/outbox.ts";
import { rowsBy } from "../../runtime/prepared.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { proposeJob } from "../ledger/propose.ts";
import { findRun, requireJob } from "../ledger/queries.ts";
import { listRunners } from "../ledger/runners.ts";
import { loadBoard, whyHalted, whyNoRoom } from "../ledger/waiting.ts";
import { columnWithRole } from "../tickets/columns.ts";
import { addComment } from "../tickets/comments.ts";
import { isAgent } from "../tickets/members.ts";
import { findTicket, requireTicket } from "../tickets/read.ts";
import { createTicket, moveToRole } from "../tickets/write.ts";
import { triages } from "./schema.ts";

type Episode = { alertId: number; episode: number };

const byTicket = rowsBy(triages, triages.ticketId);

export const triageOn = (ctx: LedgerContext, ticketId: number | null) =>
  ticketId === null ? undefined : byTicket(ctx, ticketId)[0];

function triageOf({ db }: LedgerContext, { alertId, episode }: Episode) {
  return db
    .select()
    .from(triages)
    .where(and(eq(triages.alertId, alertId), eq(triages.episode, episode)))
    .get();
}

function tell(ctx: LedgerContext, { alertId, episode }: Episode, news: TriageNews): null {
  post(ctx, "hearOfTriage", { alertId, episode, news });
  return null;
}

function whyImpossible(ctx: LedgerContext): string | undefined {
  if (!isAgent(ctx, TRIAGE_AGENT)) return `the board has no agent called ${TRIAGE_AGENT}`;
  const board = loadBoard(ctx);
  const wait = whyHalted(board, { agent: TRIAGE_AGENT, ticketId: null, isRepair: true }) ?? whyNoRoom(board, ctx.now);
  return wait && wait.kind !== "concurrency" ? wait.message.replace(/^./, (first) => first.toLowerCase()) : undefined;
}

export function openTriage(ctx: LedgerContext, input: Input<"openTriage">): null {
  if (triageOf(ctx, input)) return null;
  const why = whyImpossible(ctx);
  if (why) return tell(ctx, input, { kind: "impossible", why });

  const { id } = createTicket(ctx, {
    title: shorten(`Triage: ${input.title}`, limits.titleChars),
    description: input.description,
    status: columnWithRole(ctx, "todo").name,
    assignee: TRIAGE_AGENT,
    priority: "critical",
  });
  ctx.db.insert(triages).values({ ticketId: id, alertId: input.alertId, episode: input.episode }).run();

  // Proposed here, so that no edit of the automations can leave a warning unread.
  const eventSeq = appendEvent(ctx, "alert.received", id, { about: "triage" });
  const cause = { kind: "alert" as const, by: ctx.actor.name, automationId: null, eventSeq, ...ctx.lineage };
  proposeJob(ctx, {
    kind: "agent",
    ticket: requireTicket(ctx, id),
    agent: TRIAGE_AGENT,
    isRepair: true,
    cause,
    causeKey: `triage:${id}`,
  });

  const hasRunner = listRunners(ctx).some(({ state }) => state === "online");
  return tell(ctx, input, { kind: "opened", ticketId: id, hasRunner });
}

export function noteOnTriage(ctx: LedgerContext, input: Input<"noteOnTriage">): null {
  const ticket = findTicket(ctx, triageOf(ctx, input)?.ticketId ?? null);
  if (!ticket) return null;
  addComment(ctx, ticket.id, input.note, true);
  if (input.ended) moveToRole(ctx, ticket, "done");
  return null;
}

export function passOnDiagnosis(ctx: LedgerContext, { ticketId, data }: FreshEvent<"job.ended">): void {
  const triage = triageOn(ctx, ticketId);
  if (!triage) return;
  const summary = findRun(ctx, requireJob(ctx, data.jobId).lastRunId)?.summary;
  if (data.state === "succeeded" && summary) tell(ctx, triage, { kind: "diagnosed", diagnosis: summary });
  else
    tell(ctx, triage, { kind: "impossible", why: `its job ended without a diagnosis (${data.reason ?? data.state})` });
}
