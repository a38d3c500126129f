/** How a document asks its open questions, and how a comment answers them. */
import { limits } from "./limits.ts";
import { withoutCode } from "./words.ts";
import type { OpenQuestion } from "./workflow.ts";

const HEADING = /^(#{1,6})\s(.*)/;
const QUESTION =
  /^(?:[-*+] +|#{1,6} +)?[*_]{0,2}(?:Q(\d{1,3})\b[*_]{0,2} ?[.:)–—-]?|(\d{1,3})[.)])(?:[*_]{1,2}(?= ))? (.*)/i;
const CHOICE = /^\s*[-*+] (.+)/;

function* linesUnderHeading(markdown: string): Generator<string> {
  let level: number | undefined;
  let isCode = false;
  for (const line of markdown.replace(/^\uFEFF/, "").split(/\r?\n/)) {
    const isFence = /^\s*(```|~~~)/.test(line);
    if (isFence) isCode = !isCode;
    if (isFence || isCode) continue;
    const [, marks, title = ""] = HEADING.exec(line) ?? [];
    if (level !== undefined && (!marks || marks.length > level)) yield line;
    else if (marks) level = /open questions?/i.test(title) ? marks.length : undefined;
  }
}

const plain = (text: string) => text.replaceAll("**", "").trim();

/** The numbered entries under the heading "Open questions". The bullets below an entry are its choices. */
export function openQuestionsIn(markdown: string): OpenQuestion[] {
  const questions = new Map<number, OpenQuestion>();
  let last: OpenQuestion | undefined;
  for (const line of linesUnderHeading(markdown)) {
    const [, named, listed, text] = QUESTION.exec(line) ?? [];
    const choice = CHOICE.exec(line)?.[1];
    if (text !== undefined) {
      if (questions.size === limits.openQuestions) break;
      last = { number: Number(named ?? listed), text: plain(text), choices: [] };
      questions.set(last.number, last);
    } else if (last && choice) last.choices.push(plain(choice));
    else if (last?.choices.length === 0 && line.trim()) last.text += ` ${plain(line)}`;
  }
  return [...questions.values()];
}

/** "Q1:" anywhere. At the start of a line, also "Q1.", "Q1)" and "Q1 -". */
const ANSWER = /(?<![\w-])Q(\d{1,3})\*{0,2} ?:|^Q(\d{1,3}) ?[.)–—-]/gim;

/** The numbers of the questions that a comment answers. What it quotes, or shows as code, answers nothing. */
export function numbersAnswered(comment: string): number[] {
  const own = withoutCode(comment).replace(/^>.*/gm, "");
  return [...new Set(own.matchAll(ANSWER).map(([, inline, leading]) => Number(inline ?? leading)))];
}
