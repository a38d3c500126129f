import { limits } from "../../../../protocol/limits.ts";
import { DAY, localTime } from "../../../../protocol/time.ts";
import { shorten } from "../../../../protocol/words.ts";
import type { BoardContext } from "../../context.ts";
import { readSettings } from "../../settings/settings.ts";
import { columnWithId } from "../../tickets/columns.ts";
import type { Scene } from "./scene.ts";

export type Values = ReturnType<typeof valuesIn>;

export function valuesIn(ctx: BoardContext, { ticket, facts }: Scene) {
  return {
    slug: readSettings(ctx).slug,
    ticketId: String(ticket?.id ?? ""),
    ticketTitle: ticket?.title ?? "",
    ticketStatus: ticket ? columnWithId(ctx, ticket.columnId).name : "",
    assignee: ticket?.assignee ?? "",
    previousAssignee: facts.previousAssignee ?? "",
    mentioned: facts.mentioned ?? "",
    eventText: facts.eventText ?? "",
    ...calendar(ctx.now, facts.timeZone ?? "UTC"),
  };
}

function calendar(now: number, timeZone: string) {
  const { date, clock: time } = localTime(now, timeZone);
  const daysSinceMonday = (new Date(date).getUTCDay() + 6) % 7;
  const monday = new Date(Date.parse(date) - daysSinceMonday * DAY).toISOString().slice(0, 10);
  return { date, time, now: `${date} ${time}`, monday, firstOfMonth: `${date.slice(0, 8)}01` };
}

/** A template can repeat a long value so often that the result would not fit in memory. */
const MAX_FILLED_CHARS = 200_000;

/** In one pass, so that a value which looks like a placeholder stays text. An unknown one stays as written. */
export function fill(template: string, values: Values, quote = (value: string) => value): string {
  let room = MAX_FILLED_CHARS;
  return template.replace(/\{(\w+)\}/g, (written, name: keyof Values) => {
    if (!Object.hasOwn(values, name)) return written;
    const value = room > 0 ? quote(values[name]) : "";
    room -= value.length;
    return value;
  });
}

export const fillText = (template: string, values: Values, maxChars: number) =>
  shorten(fill(template, values), maxChars);

export const fillLine = (template: string, values: Values, maxChars: number) =>
  shorten(fill(template, values).replace(/\s+/g, " ").trim(), maxChars);

/** Its placeholders may all be empty, and a title may not. */
export const fillTitle = (template: string, values: Values, { cause }: Scene) =>
  fillLine(template, values, limits.titleChars) || `From the automation "${cause.automationId}"`;
