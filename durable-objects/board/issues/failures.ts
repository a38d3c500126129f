/** What follows a failed trip: a longer wait each time, and in the end a word to a person. */
import { HOUR, SECOND } from "../../../protocol/time.ts";
import type { BoardContext } from "../context.ts";
import { raiseProblem } from "../events/problems.ts";
import { noteTraffic } from "./links.ts";

export const PROBLEMS = "github-issues:";
export const problemKeyOf = (subject: number | "list") => `${PROBLEMS}${subject}`;

/** About ten minutes' worth. */
const FAILURES_TO_TELL = 8;
/** About a day's worth. After that it waits for news, or for a person. */
const MAX_FAILURES = 32;

interface Failure {
  subject: number | "list";
  ticketId: number | null;
  /** In a row, this one included. */
  failures: number;
  why: string;
}

/** Gives the time of the next attempt. */
export function noteFailure(ctx: BoardContext, { subject, ticketId, failures, why }: Failure): number | null {
  const what = subject === "list" ? "The repository's issues cannot be read" : `Issue #${subject} is out of step`;
  noteTraffic(ctx, "lastError", `${what}. ${why}`);
  if (failures >= FAILURES_TO_TELL) {
    raiseProblem(ctx, { key: problemKeyOf(subject), severity: "warning", title: what, detail: why, ticketId });
  }
  return failures < MAX_FAILURES ? ctx.now + Math.min(2 * SECOND * 2 ** failures, HOUR) : null;
}
