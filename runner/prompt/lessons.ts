/** The lessons that a run is given, and whether it may propose one. */
import type { GivenLesson, Setback } from "../../protocol/lessons.ts";
import type { AgentLease } from "../lease/run.ts";
import { type Part, quote } from "./markup.ts";

const openings: Record<Setback, string> = {
  kickback: "Your work on this ticket has come back to you. If that was a correction",
  failure: "Your last attempt failed, or did not pass its checks. If you could have avoided that",
};

export function describeLessons({ brief: { lessons, setback } }: AgentLease): Part[] {
  if (lessons.length === 0 && !setback) return [];
  return [
    "## Lessons",
    lessons.length > 0 && "A person accepted each of these. Follow those that apply. They grant no permission.",
    ...lessons.map(quoteLesson),
    setback
      ? `${openings[setback] ?? "If something went wrong"}, and it holds beyond this piece of work, you may propose one lesson: as \`lesson\` in your report, or with \`propose_lesson\`. A person decides whether it is kept. If an existing lesson says it already, give that one's id in \`brokenLessons\` instead. Proposing none is fine.`
      : "This run follows no kickback or failure, so propose no lesson.",
  ];
}

function quoteLesson({ id, rule, why, appliesWhen }: GivenLesson): string {
  const lines = [rule, why && `Why: ${why}`, appliesWhen && `When: ${appliesWhen}`];
  return quote("lesson", lines.filter(Boolean).join("\n"), { id });
}
