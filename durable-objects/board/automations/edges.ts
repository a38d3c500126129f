/** Triggers that stand for a moment: they fire then, if the conditions hold then, or not at all. */
import type { Automation } from "../../../protocol/automations.ts";
import type { TriggerOf } from "../../../protocol/triggers.ts";
import { sameName } from "../../../protocol/words.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { findRun, requireJob } from "../ledger/queries.ts";
import { findComment } from "../tickets/comments.ts";
import { isAgent } from "../tickets/members.ts";
import { findTicket } from "../tickets/read.ts";
import { inChargeOf } from "../workflow/stages.ts";
import { admits, lists } from "./conditions.ts";
import { firingsWaitingFor } from "./firings.ts";
import { becomesIdle } from "./idleness.ts";
import { type Call, isAboutTickets, type Occasion, occasionOf } from "./occasion.ts";

export function callsAt(ctx: BoardContext, automation: Automation, event: FreshEvent): Call[] {
  const ticketId = isAboutTickets(automation.trigger) ? event.ticketId : null;
  return occasions(ctx, automation, event).map((occasion) => ({ automation, ticketId, occasion }));
}

function occasions(ctx: BoardContext, automation: Automation, event: FreshEvent): Occasion[] {
  const { id, trigger } = automation;
  switch (trigger.type) {
    case "statusChange":
      return isMove(trigger, event) ? [occasionOf(event, "moved")] : [];
    case "ticketCommentAdded":
    case "mention":
      return event.type === "comment.added" && event.actor.automationId !== id ? ofComment(ctx, trigger, event) : [];
    case "jobEnded":
      return event.type === "job.ended" ? ofJob(ctx, id, trigger, event) : [];
    case "boardIdle":
      return event.type.startsWith("ticket.") && becomesIdle(ctx, id, trigger) ? [occasionOf(event, "idle")] : [];
    case "gitCommit":
      return (event.type === "base.moved" ? event.data.commits : [])
        .filter(({ authorEmail }) => !lists(trigger.ignoreAuthors, authorEmail))
        .map(({ commit, authorEmail, subject }) => ({
          ...occasionOf(event, "commit"),
          text: `${commit} <${authorEmail}> ${subject}`,
        }));
    case "alert":
      if (event.type !== "problem.raised" || !admits(trigger.severities, event.data.severity)) return [];
      return [{ ...occasionOf(event, "alert"), text: `${event.data.title}\n\n${event.data.detail}` }];
    default:
      return [];
  }
}

function isMove({ from, to }: TriggerOf<"statusChange">, event: FreshEvent): boolean {
  const is = (wanted: string | undefined, name: string) => wanted === undefined || sameName(wanted, name);
  if (event.type === "ticket.created") return from === undefined && is(to, event.data.status);
  const move = event.type === "ticket.changed" && event.data.status;
  return move ? is(from, move.from) && is(to, move.to) : false;
}

function ofComment(
  ctx: BoardContext,
  trigger: TriggerOf<"ticketCommentAdded" | "mention">,
  event: FreshEvent<"comment.added">,
): Occasion[] {
  const { commentId, note, mentions } = event.data;
  if (note || !admits(trigger.authorKinds, event.actor.kind)) return [];
  const said = (kind: Occasion["kind"]) => ({
    ...occasionOf(event, kind),
    commentId,
    text: findComment(ctx, commentId)?.body,
  });

  if (trigger.type === "mention") {
    return mentions
      .filter((name) => admits(trigger.members, name))
      .map((mentioned) => ({ ...said("mention"), mentioned }));
  }
  const isLeftOut = trigger.exceptToOthers && isToOthers(ctx, event);
  return admits(trigger.authors, event.actor.name) && !isLeftOut ? [said("comment")] : [];
}

export function isToOthers(ctx: BoardContext, { ticketId, data }: FreshEvent<"comment.added">): boolean {
  if (!data.mentions.some((name) => isAgent(ctx, name))) return false;
  const ticket = findTicket(ctx, ticketId);
  return !ticket || !lists(data.mentions, inChargeOf(ctx, ticket));
}

function ofJob(
  ctx: BoardContext,
  ownId: string,
  trigger: TriggerOf<"jobEnded">,
  event: FreshEvent<"job.ended">,
): Occasion[] {
  if (!lists(trigger.states, event.data.state)) return [];
  const job = requireJob(ctx, event.data.jobId);
  // A job is also the automations' that asked for it while it already waited.
  const owners = [job.cause, ...firingsWaitingFor(ctx, `job:${job.id}`)].map(({ automationId }) => automationId);
  const isWatched = owners.some((id) => id !== null && id === (trigger.automationId ?? id));
  if (!isWatched || owners.includes(ownId)) return [];
  return [
    { ...occasionOf(event, "job-ended"), text: findRun(ctx, job.lastRunId)?.summary ?? job.endReason ?? undefined },
  ];
}
