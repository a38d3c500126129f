/** Whether a condition holds, and why. No judgement reads more rows on a large board than on a small one. */
import { and, eq, inArray, notInArray, type SQL } from "drizzle-orm";
import type { Condition, ConditionOf } from "../../../protocol/conditions.ts";
import { earliest, HOUR } from "../../../protocol/time.ts";
import { plural, sameName } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { allColumns } from "../tickets/columns.ts";
import { findTicket } from "../tickets/read.ts";
import { type ColumnRow, type TicketRow, tickets } from "../tickets/schema.ts";
import { occursIn } from "./patterns.ts";

export interface Subject {
  columns: ColumnRow[];
  ticket: (TicketRow & { status: string }) | undefined;
}

export interface Verdict {
  holds: boolean;
  /** The fact that decided it, which is as true of a negated condition. */
  why: string;
  /** When time alone will turn it. */
  turnsAt?: number | null;
  /** Whose tickets it counts, if it does: "" for everyone's. Other tickets' moves can turn it. */
  counts?: string;
}

export function subjectOf(ctx: BoardContext, ticketId: number | null, columns = allColumns(ctx)): Subject {
  const ticket = findTicket(ctx, ticketId);
  return {
    columns,
    ticket: ticket && { ...ticket, status: columns.find(({ id }) => id === ticket.columnId)?.name ?? "" },
  };
}

export const lists = (names: string[], name: string | null) =>
  name !== null && names.some((each) => sameName(each, name));
/** An empty list stands for any. */
export const admits = (names: string[], name: string) => names.length === 0 || lists(names, name);

export function judge(ctx: BoardContext, condition: Condition, subject: Subject, eventText?: string): Verdict {
  const verdict = test(ctx, condition, subject, eventText);
  return { ...verdict, holds: verdict.holds !== condition.negate };
}

/** KittyClaw's rule: without a ticket, every other condition about one holds. */
const failWithoutTicket = new Set(["ticketInColumn", "allSubTicketsInStatus", "textMatches"]);

function test(ctx: BoardContext, condition: Condition, subject: Subject, eventText?: string): Verdict {
  if (condition.type === "anyOf")
    return anyOf(condition.conditions.map((each) => judge(ctx, each, subject, eventText)));
  if (condition.type === "ticketCountInColumn") return countIn(ctx, condition, subject);
  if (condition.type === "textMatches" && condition.field === "event")
    return matchIn(condition, "event's text", eventText ?? "");

  const { ticket, columns } = subject;
  if (!ticket) return { holds: !failWithoutTicket.has(condition.type), why: "There is no ticket" };
  const { status, assignee, labels, priority, parentId, title, description } = ticket;

  switch (condition.type) {
    case "ticketInColumn":
      return { holds: admits(condition.columns, status), why: `It is in ${status}` };
    case "assignedTo": {
      const holds = condition.slugs.length === 0 ? assignee === null : lists(condition.slugs, assignee);
      return { holds, why: `It is assigned to ${assignee ?? "nobody"}` };
    }
    case "labels": {
      const holds = condition.labels.length === 0 || labels.some((label) => lists(condition.labels, label));
      return { holds, why: labels.length === 0 ? "It has no label" : `It is labelled ${labels.join(", ")}` };
    }
    case "priority":
      return { holds: admits(condition.priorities, priority), why: `Its priority is ${priority}` };
    case "hasParent":
      return {
        holds: (parentId !== null) === condition.value,
        why: parentId ? `Its parent is #${parentId}` : "It has no parent",
      };
    case "textMatches": {
      const texts = { title, description, ticket: `${title}\n${description}`, event: "" };
      return matchIn(condition, condition.field, texts[condition.field]);
    }
    case "fieldLength": {
      const { length } = ticket[condition.field];
      const holds = condition.mode === "min" ? length >= condition.length : length <= condition.length;
      return { holds, why: `Its ${condition.field} has ${plural(length, "character")}` };
    }
    case "allSubTicketsInStatus":
      return allIn(
        ctx,
        ticket.id,
        columns.filter(({ name }) => lists(condition.statuses, name)),
      );
    case "ticketAge":
      return ageOf(condition, ticket, ctx.now);
  }
}

function anyOf(verdicts: Verdict[]): Verdict {
  const holding = verdicts.find(({ holds }) => holds);
  const counted = new Set(verdicts.map(({ counts }) => counts).filter((whose) => whose !== undefined));
  return {
    holds: holding !== undefined,
    why: holding?.why ?? [...new Set(verdicts.map(({ why }) => why))].join(". "),
    turnsAt: earliest(verdicts.map(({ turnsAt }) => turnsAt)),
    counts: counted.size > 1 ? "" : [...counted][0],
  };
}

function matchIn(condition: ConditionOf<"textMatches">, where: string, text: string): Verdict {
  const holds = occursIn(condition, text);
  return { holds, why: `The pattern ${holds ? "occurs" : "does not occur"} in the ${where}` };
}

function ageOf({ field, mode, hours }: ConditionOf<"ticketAge">, ticket: TicketRow, now: number): Verdict {
  const oldAt = ticket[field] + Math.ceil(hours * HOUR);
  const ago = plural(Math.floor((now - ticket[field]) / HOUR), "hour");
  const why = `It was ${field === "createdAt" ? "created" : "last edited"} ${ago} ago`;
  return { holds: now >= oldAt === (mode === "olderThan"), why, turnsAt: now < oldAt ? oldAt : null };
}

const ticketsUpTo = ({ db }: BoardContext, limit: number, where: SQL | undefined) =>
  db.select({ id: tickets.id }).from(tickets).where(where).limit(limit).all();

function allIn(ctx: BoardContext, parentId: number, columns: ColumnRow[]): Verdict {
  const isChild = eq(tickets.parentId, parentId);
  if (ticketsUpTo(ctx, 1, isChild).length === 0) return { holds: false, why: "It has no sub-tickets" };
  const [other] = ticketsUpTo(
    ctx,
    1,
    and(
      isChild,
      notInArray(
        tickets.columnId,
        columns.map(({ id }) => id),
      ),
    ),
  );
  const there = columns.map(({ name }) => name).join(" or ");
  return {
    holds: !other,
    why: other ? `Sub-ticket #${other.id} is not in ${there}` : `All its sub-tickets are in ${there}`,
  };
}

type Count = ConditionOf<"ticketCountInColumn">;

export const columnsCounted = (condition: Count, all: ColumnRow[]) =>
  all.filter(({ name, role }) =>
    condition.columns.length === 0 ? role === "todo" || role === "in-progress" : lists(condition.columns, name),
  );

function countIn(ctx: BoardContext, condition: Count, subject: Subject): Verdict {
  const { sameAssignee, assigneeSlug, operator, value } = condition;
  const assignee = sameAssignee ? subject.ticket?.assignee : assigneeSlug;
  if (sameAssignee && !assignee) return { holds: false, why: "There is no assignee whose tickets could be counted" };

  // One more than `value` settles every comparison, so counting stops there.
  const columns = columnsCounted(condition, subject.columns);
  const inColumns = inArray(
    tickets.columnId,
    columns.map(({ id }) => id),
  );
  const count = assignee
    ? ticketsUpTo(ctx, value + 1, and(eq(tickets.assignee, assignee), inColumns)).length
    : columns.reduce((sum, { ticketCount }) => sum + ticketCount, 0);

  const answers = {
    "==": count === value,
    "!=": count !== value,
    "<": count < value,
    "<=": count <= value,
    ">": count > value,
    ">=": count >= value,
  };
  const many = `${assignee && count > value ? "at least " : ""}${plural(count, "ticket")}`;
  const why = `${assignee ?? "The board"} has ${many} in ${columns.map(({ name }) => name).join(" and ")}`;
  return { holds: answers[operator], why, counts: assignee ?? "" };
}
