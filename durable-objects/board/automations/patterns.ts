/** People's patterns run on RE2, whose time is linear in the text. JavaScript's own engine can take years. */
import { RE2JS, RE2JSException } from "re2js";
import type { ConditionOf } from "../../../protocol/conditions.ts";

type Pattern = Pick<ConditionOf<"textMatches">, "pattern" | "caseSensitive">;

/** Time is also linear in this, which counted repetition can blow up. */
const MAX_PROGRAM_SIZE = 300;

const compile = ({ pattern, caseSensitive }: Pattern) =>
  RE2JS.compile(pattern, caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE);

export const occursIn = (pattern: Pattern, text: string) => compile(pattern).test(text);

export function faultInPattern(pattern: Pattern): string | null {
  try {
    return compile(pattern).programSize() > MAX_PROGRAM_SIZE
      ? "Is too costly to match. Use smaller counts in {…}"
      : null;
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return `Use RE2's syntax, which has no lookaround and no back-references (${error.message})`;
  }
}
