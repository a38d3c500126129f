/**
 * One memory file: list items with a count such as `[+3]`, under headings. It goes by lines and keeps their numbers,
 * because an item's Markdown is kept as it was typed, and a runner cuts items out of the file that it passes on.
 */
import type { ImportedLesson } from "../lessons.ts";
import { hasWords } from "../words.ts";

export interface Item {
  /** Its lines, counted from 0, without `to`. */
  from: number;
  to: number;
  count: number | undefined;
  lesson: ImportedLesson;
}

export interface ParsedFile {
  lines: string[];
  title: string;
  /** From the front matter of a topic's file. */
  description: string;
  items: Item[];
  /** The lines that say something and belong to no item. */
  otherLines: number[];
}

const BULLET = /^\s*(?:[-*+•]|\d{1,4}[.)])\s+/;
const COUNT = /^([*_`]{0,2})\[([+-]?\d{1,7})\+?\]\1:?\s+/;
const COUNT_AT_END = /\s\[(\+\d{1,6})\]$/;
const HEADING = /^ {0,3}(#{1,6})\s+(.*)/s;
const FENCE = /^\s*(```|~~~)/;
const DECORATION = /^\s*(>|([-*_=]\s*){3,}$|<!--.*-->\s*$)/;
/** A heading written as an item, or a list that says it is empty. */
const FILLER = /[:：][*_`]{0,2}$|^\P{L}{0,3}(none|nothing|empty)( yet)?\P{L}{0,3}$/iu;
const LABEL = /^(?:[-*+]\s+)?(?:\*\*)?(why|when|applies when|how to apply|given|state)(?:\*\*)?:(?:\*\*)?\s*(.*)/is;

const indentOf = (line: string) => line.length - line.trimStart().length;
const isBlank = (line: string) => line.trim() === "";
const hasCount = (line: string) => COUNT.test(line.replace(BULLET, "").trimStart());
const startsItem = (line: string) => (BULLET.test(line) || hasCount(line)) && !DECORATION.test(line);

/** `isTopic`: the file is one subject in a `memory/` folder, and may be a single lesson written as prose. */
export function parseMemoryFile(text: string, isTopic: boolean): ParsedFile {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const { bodyFrom, description, section } = frontMatterOf(lines);
  const file: ParsedFile = { lines, title: "", description, items: [], otherLines: [] };
  const headings = [section];
  let isFenced = false;

  for (let at = bodyFrom; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (FENCE.test(line)) isFenced = !isFenced;
    const [, marks, heading = ""] = (!isFenced && HEADING.exec(line)) || [];
    if (marks) {
      headings.length = marks.length;
      headings.push(heading.trim());
      file.title ||= heading.trim();
    } else if (!isFenced && startsItem(line) && !headings.some(isAboutFigures)) {
      const to = endOfItem(lines, at);
      file.items.push(...itemAt(lines, at, to, headings));
      at = to - 1;
    } else if (!isBlank(line) && !DECORATION.test(line)) file.otherLines.push(at);
  }

  const [from] = file.otherLines;
  if (!isTopic || file.items.length > 0 || from === undefined || headings.some(isAboutFigures)) return file;
  return { ...file, items: itemAt(lines, from, lines.length, headings), otherLines: [] };
}

const isAboutFigures = (heading: string) => /^(performance|metrics)(\s*\(.*\))?$/i.test(heading);

function frontMatterOf(lines: string[]) {
  const first = lines.findIndex((line) => !isBlank(line));
  const isRule = (line = "") => line.trim() === "---";
  const opens = isRule(lines[first]) && /^\w+:/.test(lines.slice(first + 1).find((line) => !isBlank(line)) ?? "");
  const bodyFrom = opens ? lines.findIndex((line, at) => at > first && isRule(line)) + 1 : 0;
  const field = (name: string) =>
    (lines.slice(0, bodyFrom).find((line) => line.toLowerCase().startsWith(`${name}:`)) ?? "")
      .slice(name.length + 1)
      .trim()
      .replace(/^(["'])(.*)\1$/, "$2");
  return { bodyFrom, description: field("description"), section: field("section") };
}

function endOfItem(lines: string[], from: number): number {
  const indent = indentOf(lines[from] ?? "");
  let to = from + 1;
  for (let at = to; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (isBlank(line)) continue;
    const depth = indentOf(line) - indent;
    const isWrapped = at === to && ![HEADING, FENCE, DECORATION, /^\s*\|/].some((start) => start.test(line));
    const belongs = depth > 0 ? depth >= 4 || !hasCount(line) : isWrapped && !startsItem(line);
    if (!belongs) break;
    to = at + 1;
  }
  return to;
}

function itemAt(lines: string[], from: number, to: number, headings: string[]): Item[] {
  const [first = "", ...rest] = lines.slice(from, to);
  const wrapped = rest.findIndex(
    (line) => isBlank(line) || [BULLET, FENCE, LABEL].some((start) => start.test(line.trim())),
  );
  const details = wrapped < 0 ? [] : rest.splice(wrapped);
  const written = [first.replace(BULLET, ""), ...rest]
    .map((line) => line.trim())
    .join(" ")
    .replace(/<!-- ?promot[^>]{0,80}-->$/i, "")
    .trim();

  const [leading, trailing] = [COUNT.exec(written), COUNT_AT_END.exec(written)];
  const digits = leading?.[2] ?? trailing?.[1];
  const rule = written.replace(leading ? COUNT : COUNT_AT_END, "").trim();
  const isFiller = !digits && details.length === 0 && FILLER.test(rule);
  if (isFiller || !hasWords(rule)) return [];
  const lesson = { rule, ...fromHeadings(headings), ...fromDetails(details) };
  return [{ from, to, count: digits === undefined ? undefined : Number(digits), lesson }];
}

function fromHeadings(headings: string[]): Partial<ImportedLesson> {
  const found: Partial<ImportedLesson> = {};
  for (const heading of headings.filter(Boolean).map((each) => each.toLowerCase().replace(/\s+/g, " "))) {
    const [, scope, agent] = /^for the (?:(board|workspace)|agent (\S+))$/.exec(heading) ?? [];
    if (scope) found.scope = scope === "board" ? "board" : "workspace";
    if (agent) found.agent = agent;
    // These are about how to work, so no ticket's words would call them up.
    if (/^owner.preferences$/.test(heading)) found.always = true;
  }
  return found;
}

function fromDetails(lines: string[]): Partial<ImportedLesson> {
  const found: Partial<ImportedLesson> = {};
  const [why, when]: [string[], string[]] = [[], []];
  const margin = indentOf(lines.find((line) => !isBlank(line)) ?? "");
  let field = { lines: why, margin };
  for (const line of lines) {
    const [, label, value = ""] = (indentOf(line) <= margin && LABEL.exec(line.trim())) || [];
    const said = `${label}: ${value}`.toLowerCase();
    if (said === "given: always") found.always = true;
    else if (said === "state: retired") found.state = "retired";
    else if (said === "state: rejected") found.state = "rejected";
    else if (label && !/^(given|state):/.test(said)) {
      field = { lines: said.startsWith("why:") ? why : when, margin: margin + 2 };
      field.lines.push(value);
    } else field.lines.push(line.slice(Math.min(field.margin, indentOf(line))).trimEnd());
  }
  return { ...found, why: why.join("\n").trim(), appliesWhen: when.join("\n").trim() };
}
