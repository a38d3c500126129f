/** Which number each of another tool's tickets has on a board. It is the same one, unless the board had used that first. */
import * as z from "zod";
import { id } from "./fields.ts";

export const Numbering = z
  .array(z.object({ from: id, to: id, shift: z.int().min(0) }))
  .describe("The source's numbers `from` one `to` another are `shift` higher here");
export type Numbering = z.infer<typeof Numbering>;

/** Finds room for the source's numbers up to `highest`, on a board that has used its own up to `lastUsed`. */
export function extendNumbering(numbering: Numbering, highest: number, lastUsed: number): Numbering {
  const from = (numbering.at(-1)?.to ?? 0) + 1;
  const taken = { from, to: Math.min(highest, lastUsed), shift: Math.max(highest, lastUsed) + 1 - from };
  const free = { from: Math.max(from, lastUsed + 1), to: highest, shift: 0 };
  return [...numbering, ...[taken, free].filter((range) => range.from <= range.to)];
}

export function numberHere(numbering: Numbering, sourceId: number): number | undefined {
  const range = numbering.find(({ from, to }) => from <= sourceId && sourceId <= to);
  return range && sourceId + range.shift;
}
