/**
 * Triggers that stand for a state, such as being in a column, fire as soon as their conditions hold. Nothing polls for
 * that: a ticket is looked at when it changes, and one that only time or other tickets hold back is noted as a waiter.
 * When a count changes, only the first in line is looked at, and the next only once that one has gone through.
 */

import { eq, isNotNull, lte } from "drizzle-orm";
import type { Automation, Notice } from "../../../protocol/automations.ts";
import { limits } from "../../../protocol/limits.ts";
import { SECOND } from "../../../protocol/time.ts";
import type { Trigger, TriggerOf } from "../../../protocol/triggers.ts";
import { plural, sameName } from "../../../protocol/words.ts";
import type { Chore } from "../../runtime/context.ts";
import { earliestOf } from "../../runtime/prepared.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { rankOf } from "../ledger/propose.ts";
import { allColumns } from "../tickets/columns.ts";
import { tickets } from "../tickets/schema.ts";
import { columnsCounted, judge, lists, type Subject, subjectOf, type Verdict } from "./conditions.ts";
import { fire, lastSuccessAt } from "./firings.ts";
import { isTouch, noteNews, readMark, unhandledNews, writeMark } from "./marks.ts";
import { type Call, occasionOf } from "./occasion.ts";
import { partsOf } from "./references.ts";
import { isOwnAct, lacksAgent } from "./relevance.ts";
import { waiters } from "./schema.ts";
import { enabledAutomations } from "./set.ts";
import { callNext, gateOf, placeInLine } from "./waiters.ts";

type Level = TriggerOf<"ticketInColumn" | "subTicketStatus">;
type Ticket = NonNullable<Subject["ticket"]>;

const isLevel = (trigger: Trigger): trigger is Level =>
  trigger.type === "ticketInColumn" || trigger.type === "subTicketStatus";

export function covers(trigger: Level, { status, assignee }: Ticket): boolean {
  if (trigger.type === "subTicketStatus") return sameName(trigger.parentColumn ?? status, status);
  return lists(trigger.columns, status) && (trigger.assigneeSlug ?? assignee) === assignee;
}

export function callsAfter(ctx: BoardContext, automations: Automation[], event: FreshEvent): Call[] {
  const calls = noteNews(ctx, event).flatMap((ticketId) => consider(ctx, automations, ticketId));
  openGates(ctx, automations, event);
  return calls;
}

/** Returns the calls that are due for a ticket, and notes them as handled. */
function consider(ctx: BoardContext, automations: Automation[], ticketId: number): Call[] {
  // It has changed again since, and is looked at when the turn of that event comes.
  const later = ctx.events.findLast((event) => event.ticketId === ticketId && event.type.startsWith("ticket."));
  if (later && later.seq > (ctx.causeSeq ?? 0)) return [];

  const subject = subjectOf(ctx, ticketId);
  const { ticket } = subject;
  if (!ticket) return [];
  const mark = readMark(ctx, ticketId);
  const handled = new Map<string, number>();
  const calls: Call[] = [];
  const waits = new Map<string, Verdict[]>();

  for (const automation of automations) {
    const { id, trigger, conditions } = automation;
    if (!isLevel(trigger) || !covers(trigger, ticket)) continue;
    const occasion = unhandledNews(automation, mark);
    if (!occasion || lacksAgent(ctx, automation, ticket)) continue;

    const isOwn = isOwnAct(automation, ticket, occasion) || (occasion.automationId === id && occasion.kind !== "moved");
    const verdicts = isOwn
      ? []
      : [debounce(ctx, id, trigger, ticketId), ...conditions.map((each) => judge(ctx, each, subject))];
    const failing = verdicts.filter(({ holds }) => !holds);
    if (failing.length > 0) waits.set(id, failing);
    else handled.set(id, occasion.seq);
    if (failing.length === 0 && !isOwn) calls.push({ automation, ticketId, occasion });
  }

  if (handled.size > 0) writeMark(ctx, ticketId, { handled: [...new Map([...(mark?.handled ?? []), ...handled])] });
  placeInLine(ctx, ticket, automations, waits);
  return calls;
}

/** What `consider` would make of a comment that has not been made. */
export function callsOnTouch(
  ctx: BoardContext,
  automation: Automation,
  event: FreshEvent<"comment.added">,
  subject: Subject,
): Call[] {
  const { id, trigger, conditions, actions } = automation;
  if (trigger.type !== "ticketInColumn" || !actions.some(({ type }) => type === "runAgent")) return [];
  const { ticket } = subject;
  if (!ticket || !isTouch(ctx, event) || !covers(trigger, ticket) || lacksAgent(ctx, automation, ticket)) return [];
  const verdicts = [debounce(ctx, id, trigger, ticket.id), ...conditions.map((each) => judge(ctx, each, subject))];
  const call = { automation, ticketId: ticket.id, occasion: occasionOf(event, "comment") };
  return verdicts.every(({ holds }) => holds) ? [call] : [];
}

function debounce(ctx: BoardContext, automationId: string, { debounceSeconds }: Level, ticketId: number): Verdict {
  const succeededAt = debounceSeconds > 0 ? lastSuccessAt(ctx, automationId, ticketId) : null;
  const turnsAt = succeededAt && succeededAt + debounceSeconds * SECOND;
  return { holds: !turnsAt || turnsAt <= ctx.now, why: "It succeeded a short while ago", turnsAt };
}

function openGates(ctx: BoardContext, automations: Automation[], event: FreshEvent): void {
  const shift = shiftIn(ctx, event);
  if (!shift) return;
  const columns = allColumns(ctx);
  for (const automation of automations.filter(({ trigger }) => isLevel(trigger))) {
    const counted = partsOf(automation).flatMap(([, part]) =>
      part.type === "ticketCountInColumn" ? columnsCounted(part, columns) : [],
    );
    if (!counted.some(({ name }) => lists(shift.statuses, name))) continue;
    for (const whose of new Set(["", ...shift.assignees]))
      if (whose !== null) callNext(ctx, gateOf(automation.id, whose));
  }
}

/** The columns and members whose counts an event has changed. */
function shiftIn(ctx: BoardContext, event: FreshEvent) {
  if (event.type === "ticket.created" || event.type === "ticket.deleted") {
    return { statuses: [event.data.status], assignees: [event.data.assignee] };
  }
  if (event.type !== "ticket.changed" || !(event.data.status || event.data.assignee)) return undefined;
  const { ticket } = subjectOf(ctx, event.ticketId);
  return {
    statuses: Object.values(event.data.status ?? { now: ticket?.status ?? "" }),
    assignees: Object.values(event.data.assignee ?? { now: ticket?.assignee ?? null }),
  };
}

export const reconsiderWaiters: Chore<LedgerContext> = {
  dueAt: earliestOf(waiters.dueAt, isNotNull(waiters.dueAt)),

  run(ctx) {
    const automations = enabledAutomations(ctx);
    const due = ctx.db.select().from(waiters).where(lte(waiters.dueAt, ctx.now)).orderBy(waiters.dueAt).limit(50);
    for (const { ticketId } of due.all()) for (const call of consider(ctx, automations, ticketId)) fire(ctx, call);
  },
};

/** A column's trigger is about the tickets that are there, however long before the automation they came. */
export function applyToTicketsThere(ctx: LedgerContext, changed: Automation[]): Notice[] {
  const fired: string[] = [];
  const notices: Notice[] = [];
  for (const { id, name, ticketCount } of allColumns(ctx)) {
    const watching = changed.filter(({ trigger }) => trigger.type === "ticketInColumn" && lists(trigger.columns, name));
    if (watching.length === 0) continue;

    const inOrder = ctx.db.select().from(tickets).where(eq(tickets.columnId, id)).orderBy(tickets.position);
    const first = inOrder.limit(limits.pageItems).all();
    for (const ticket of first.sort((one, other) => rankOf(one.priority) - rankOf(other.priority))) {
      for (const call of consider(ctx, changed, ticket.id)) fired.push(fire(ctx, call).automationId);
    }
    if (ticketCount > first.length) {
      const message = `Only the first ${first.length} tickets in ${name} were looked at. The others are when they next change.`;
      notices.push({ automationId: null, field: "automations", message });
    }
  }
  for (const [automationId, { length }] of Map.groupBy(fired, String)) {
    notices.push({
      automationId,
      field: "trigger",
      message: `It fired for ${plural(length, "ticket")} that ${length === 1 ? "was" : "were"} already there.`,
    });
  }
  return notices;
}
