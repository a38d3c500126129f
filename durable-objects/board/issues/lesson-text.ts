/** A lesson as a comment. Its words stand in a code block, where Markdown can hide none of them from whoever reacts. */
import { LessonWords } from "../../../protocol/lessons.ts";
import { findErrors } from "../../../protocol/validate.ts";
import { codeBlock } from "../../../protocol/words.ts";
import type { LessonRow } from "../lessons/schema.ts";
import { composePost, withoutJoiners } from "./wording.ts";

const captions = { rule: "Rule", why: "Why", appliesWhen: "Applies when" } as const;
const fields = Object.keys(captions) as (keyof LessonWords)[];

const onOneLine = (text: string) => withoutJoiners(text).replace(/\s+/g, " ").trim();
/** GitHub does not wrap code. The indent keeps a line from passing for a caption. */
const wrap = (line: string) => line.replace(/(?=.{73})(.{1,72}) /g, "$1\n  ");

const blockOf = (words: LessonWords) =>
  codeBlock(fields.map((field) => wrap(`${captions[field]}: ${onOneLine(words[field])}`)).join("\n"));

export function describeProposal(lesson: LessonRow): string {
  const how = "React with 👍 to accept it, or 👎 to reject it. To reword it, edit this comment first.";
  return composePost(`**${lesson.author.name}** proposes a lesson. ${how}`, blockOf(lesson));
}

/** `proposed` is what the comment said. Other words go out only if a person has accepted them. */
export function describeOutcome(lesson: LessonRow | undefined, proposed: LessonWords): string {
  const { state = "deleted", decidedBy } = lesson ?? {};
  const ending = state === "expired" ? "has expired" : `was ${state}${decidedBy ? ` by ${decidedBy.name}` : ""}`;
  return composePost(`**This lesson ${ending}.**`, blockOf(lesson?.state === "accepted" ? lesson : proposed));
}

/** The words in a comment that somebody may have edited, or else what is wrong with it. */
export function readProposal(body: string, proposed: LessonWords): LessonWords | string {
  const [, , block] = /^(`{3,})[^`\r\n]*$(.*?)^\1/ms.exec(body) ?? [];
  if (block === undefined) return "its code block is gone";

  const [before = "", ...parts] = block.split(/^(rule|why|applies when) *:/im);
  if (before.trim() !== "") return 'its code block does not start with "Rule:"';
  const words = { rule: "", why: "", appliesWhen: "" };
  for (const field of fields) {
    const texts = parts.filter(
      (_, at) => at % 2 === 1 && parts[at - 1]?.toLowerCase() === captions[field].toLowerCase(),
    );
    if (texts.length > 1) return `it has "${captions[field]}:" twice`;
    const text = onOneLine(texts[0] ?? "");
    words[field] = text === onOneLine(proposed[field]) ? proposed[field] : text;
  }
  const [error] = findErrors(LessonWords, words);
  return error ? `"${captions[error.field as keyof LessonWords]}:" will not do (${error.message})` : words;
}
