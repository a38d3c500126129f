/** Who would hear or run after a comment, by the same judgements that decide who does. */

import type { Automation } from "../../../protocol/automations.ts";
import type { CommentEffect } from "../../../protocol/steering.ts";
import { hasBotMarker } from "../../../protocol/steering.ts";
import { iso } from "../../../protocol/time.ts";
import { changesOn } from "../changes/queries.ts";
import type { FreshEvent } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { placeInQueue } from "../ledger/propose.ts";
import { openJobsOn } from "../ledger/queries.ts";
import type { JobRow } from "../ledger/schema.ts";
import { explainWaits } from "../ledger/views.ts";
import { mentionsIn } from "../tickets/comments.ts";
import { isAgent, profileOf } from "../tickets/members.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { stageLeftBy } from "../workflow/course.ts";
import { exclusionOf, isDescribedEnough } from "./actions/jobs.ts";
import { memberFor } from "./actions/scene.ts";
import { type Subject, subjectOf } from "./conditions.ts";
import { callsAt } from "./edges.ts";
import { fits } from "./engine.ts";
import { callsOnTouch } from "./levels.ts";
import type { Call } from "./occasion.ts";
import { enabledAutomations } from "./set.ts";

type Start = CommentEffect["starts"][number];

export function foreseeComment(ctx: LedgerContext, ticket: TicketRow, body: string, asNote = false): CommentEffect {
  const note = asNote || hasBotMarker(body);
  const calls = callsFor(ctx, ticket, body, note);
  const open = openJobsOn(ctx, ticket.id);
  const isHeard = !note && ctx.actor.kind === "person";
  const live = isHeard ? open.find(({ state }) => state === "running") : undefined;
  const steers = live?.agent ?? null;

  const waitOf = explainWaits(ctx);
  const starts = new Map<string, Start>();
  const waiting = isHeard ? open.filter(({ state, agent }) => state === "ready" && agent === ticket.assignee) : [];
  for (const job of [...waiting, ...calls.flatMap((call) => jobsOf(ctx, ticket, call))]) {
    const { agent } = job;
    if (agent === null || agent === steers || starts.has(agent)) continue;
    const known = open.find((each) => each.state === "ready" && each.agent === agent);
    starts.set(agent, { agent, jobId: known?.id ?? null, waitingFor: waitOf(known ?? job) });
  }

  const writes = [...starts.keys()].some((agent) => profileOf(ctx, agent).access === "write");
  const effect = {
    steers,
    starts: [...starts.values()],
    automationIds: [...new Set(calls.map(({ automation }) => automation.id))],
    freshBranch: writes && changesOn(ctx, ticket.id)[0]?.state === "merged",
  };
  const others = calls.map(({ automation }) => automation).filter((automation) => !runsAgent(automation));
  return { ...effect, message: describe(effect, [...new Set(others)]) };
}

const runsAgent = ({ actions }: Automation) => actions.some(({ type }) => type === "runAgent");

function callsFor(ctx: LedgerContext, ticket: TicketRow, body: string, note: boolean): Call[] {
  const { actor, lineage } = ctx;
  const ticketId = ticket.id;
  const subject = subjectAfter(ctx, ticket);
  const event: FreshEvent<"comment.added"> = {
    ...{ seq: Number.MAX_SAFE_INTEGER, type: "comment.added", at: iso(ctx.now), causeSeq: null },
    ...{ actor, lineage, ticketId, data: { commentId: 0, note, mentions: mentionsIn(ctx, body) } },
  };
  return enabledAutomations(ctx).flatMap((automation) => [
    ...callsAt(ctx, automation, event)
      .map((call) => ({ ...call, occasion: { ...call.occasion, text: body } }))
      .filter((call) => fits(ctx, call, subject)),
    ...callsOnTouch(ctx, automation, event, subject),
  ]);
}

/** A person's comment takes a ticket from Blocked back to the stage that it left. */
function subjectAfter(ctx: LedgerContext, ticket: TicketRow): Subject {
  const subject = subjectOf(ctx, ticket.id);
  const stage = ctx.actor.kind === "person" && stageLeftBy(ctx, ticket);
  return stage && subject.ticket ? { ...subject, ticket: { ...subject.ticket, status: stage.column } } : subject;
}

/** The jobs that a call would make, as far as the ledger needs to know to say what they would wait for. */
function jobsOf(ctx: LedgerContext, asItIs: TicketRow, { automation, occasion }: Call): JobRow[] {
  const { kind, by, seq, lineage, mentioned } = occasion;
  const facts = { mentioned, previousAssignee: asItIs.assignee };
  const cause = { kind, by, automationId: automation.id, eventSeq: seq, ticketRevision: null, ...lineage };
  const jobs: JobRow[] = [];
  let ticket = asItIs;
  for (const action of automation.actions) {
    if (action.type === "assignTicket") ticket = { ...ticket, assignee: memberFor(action.slug, ticket, facts) };
    if (action.type !== "runAgent") continue;
    const agent = memberFor(action.agent, ticket, facts);
    if (!isAgent(ctx, agent) || !isDescribedEnough(ctx, ticket)) break;
    jobs.push({
      ...{ id: seq, kind: "agent", ticketId: ticket.id, agent, state: "ready", causeKey: "", cause, premise: null },
      ...{
        exclusion: exclusionOf(ctx, action, agent, { ticket, cause, facts, stepKey: "" }),
        context: null,
        input: null,
      },
      ...{ urgent: false, isRepair: false, atMostOnce: false, expiresAt: null },
      ...{ attempts: 0, refunds: 0, fence: 0, delay: null },
      ...{ lastRunId: null, preferredRunner: null, endReason: null, endedAt: null },
      ...{ readySince: ctx.now, nextAttemptAt: ctx.now, createdAt: ctx.now, ...placeInQueue({ agent }, ticket) },
    });
  }
  return jobs;
}

function describe({ steers, starts, freshBranch }: Omit<CommentEffect, "message">, others: Automation[]): string {
  const sentences = [
    steers && `Steers ${steers}'s live run.`,
    ...starts.map(describeStart),
    freshBranch && "A directive opens a fresh branch.",
    ...others.map(({ id }) => `Sets off the automation "${id}".`),
  ];
  return sentences.filter(Boolean).join(" ") || "Starts and steers nothing.";
}

function describeStart({ agent, jobId, waitingFor }: Start): string {
  if (jobId === null && !waitingFor) return `Starts ${agent} on this ticket.`;
  const start = jobId === null ? `Starts ${agent} when it can.` : `${agent} will read it when its run starts.`;
  return waitingFor ? `${start} ${waitingFor.message.replace(/\.$/, "")}.` : start;
}
