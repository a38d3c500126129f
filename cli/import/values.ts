/** KittyClaw's values, as Signalbox takes them. */
import { createHash } from "node:crypto";
import { color, slug, slugify } from "../../protocol/fields.ts";
import { limits } from "../../protocol/limits.ts";
import { Profile } from "../../protocol/members.ts";
import type { Priority } from "../../protocol/tickets.ts";
import { shorten } from "../../protocol/words.ts";
import type { Notes } from "./notes.ts";

export const toLine = (text: string) => text.trim().replace(/\s*[\r\n]\s*/g, " ");

export function toName(text: string, notes: Notes): string {
  const name = toLine(text);
  if (name.length > limits.nameChars) notes.changed(`Names were cut to ${limits.nameChars} characters`, name);
  return shorten(name, limits.nameChars);
}

/** Empty when it has no Latin letter or digit. */
export const toSlug = (text: string) => slug.safeParse(text).data ?? slugify(text);

export function toColor(text: string, notes: Notes): string | undefined {
  const { data } = color.safeParse(text.trim().replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3"));
  if (!data && text !== "") notes.leftOut("Colours that are not like #4a9eff", text);
  return data;
}

export function toModel(text: string, notes: Notes): string | null {
  const { data = null } = Profile.shape.model.safeParse(text.trim());
  if (!data && text.trim() !== "") notes.leftOut("Models whose names cannot be read", text);
  return data;
}

const priorities: [RegExp, Priority][] = [
  [/^(0|idea)$/i, "low"],
  [/^(1|nicetohave|)$/i, "normal"],
  [/^(2|required)$/i, "high"],
  [/^(3|critical)$/i, "critical"],
];

export const toPriority = (text: string) => priorities.find(([pattern]) => pattern.test(text.trim()))?.[1];

/** A time with no zone is in UTC. The year 1, which .NET writes for a time that was never set, is none. */
export function toTime(text: string): string | undefined {
  const [, day, clock = "00:00", zone = "Z"] =
    /^([2-8]\d{3}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))? ?(Z|[+-]\d\d:\d\d)?$/.exec(text.trim()) ?? [];
  const ms = day ? Date.parse(`${day}T${clock}${zone}`) : Number.NaN;
  return Number.isNaN(ms) ? undefined : new Date(ms).toISOString();
}

export function toId(text: string): number | undefined {
  const id = Number(text);
  return Number.isInteger(id) && id > 0 && id <= limits.importedTicketNumber ? id : undefined;
}

export const digestOf = (...values: unknown[]) =>
  createHash("sha256").update(JSON.stringify(values)).digest("hex").slice(0, 16);
