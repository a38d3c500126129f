/** Findings as the improver reads them: a line of JSON each, so that no text in one can pass for another. */
import type { Finding, NextTurn } from "../../../protocol/improver.ts";
import { limits } from "../../../protocol/limits.ts";
import { plural, shorten } from "../../../protocol/words.ts";

type Digest = Pick<NextTurn, "findings" | "omitted">;

const lineOf = (finding: Finding) => JSON.stringify(finding, (_, value) => value ?? undefined);

/** The kinds take turns, so that a flood of one cannot crowd out another. */
export function digest(all: Finding[]): Digest {
  const clipped = all.map((finding) => ({ ...finding, text: shorten(finding.text, limits.reasonChars) }));
  const inTurns = [...Map.groupBy(clipped, ({ kind }) => kind).values()]
    .flatMap((ofKind) => ofKind.map((finding, place) => ({ finding, place })))
    .sort((one, other) => one.place - other.place);

  const kept = new Set<Finding>();
  let chars = 0;
  for (const { finding } of inTurns) {
    chars += lineOf(finding).length + 1;
    if (chars > limits.improverFindingChars) break;
    kept.add(finding);
  }
  return { findings: clipped.filter((finding) => kept.has(finding)), omitted: all.length - kept.size };
}

export const writeOut = ({ findings, omitted }: Digest) =>
  [...findings.map(lineOf), ...(omitted > 0 ? [`Left out: ${plural(omitted, "older finding")}.`] : [])].join("\n");
