/** Words for what was measured. */
import { shorten } from "../../protocol/words.ts";
import { messageOf } from "../../runner/failure.ts";
import type { Finding } from "../../runner/review/page-report.ts";
import { oneLine } from "../terminal.ts";
import type { Layout } from "./in-page/scripts.js";

const MESSAGE_CHARS = 400;
const FINDINGS_PER_KIND = 10;
/** The least that WCAG 2.2 allows. */
const TARGET_PX = 24;

/** A page writes much of a message, so it is kept to one short line. */
export const finding = (kind: Finding["kind"], result: Finding["result"], message: string): Finding => ({
  kind,
  result,
  message: shorten(oneLine(message), MESSAGE_CHARS),
});

export const blind = (error: unknown) =>
  finding("sight", "unknown", `Cannot see: ${messageOf(error).replace(/^\w+\.\w+: |\nCall log:.*/gs, "")}`);

/** Each message once, and no flood of them. */
export function several(kind: Finding["kind"], result: Finding["result"], messages: string[]): Finding[] {
  const distinct = [...new Set(messages)];
  const excess = distinct.splice(FINDINGS_PER_KIND).length;
  return [...distinct, ...(excess > 0 ? [`And ${excess} more.`] : [])].map((message) => finding(kind, result, message));
}

export function judgeWidths(layouts: Layout[], screenPx: number): Finding[] {
  const faults = layouts
    .filter(({ widthPx }) => widthPx > screenPx)
    .map(({ widthPx, widest }) => {
      const why = widest ? `${widest} sticks out` : "is its viewport tag missing?";
      return `The page is ${widthPx} px wide on a screen of ${screenPx}: ${why}`;
    });
  return faults.length > 0
    ? several("overflow", "fail", faults)
    : [finding("overflow", "pass", "Nothing overflows sideways.")];
}

/** Only notes, since a small target with room around it is fine. */
export function noteSmallTargets(layouts: Layout[]): Finding[] {
  const small = layouts
    .flatMap(({ targets }) => targets)
    .filter(({ width, height }) => Math.min(width, height) < TARGET_PX);
  const describe = ({ name, width, height }: Layout["targets"][number]) =>
    `${name} is ${width} by ${height} px, and a finger needs ${TARGET_PX}.`;
  return several("small-target", "note", small.map(describe));
}
