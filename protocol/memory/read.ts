/** An agent's memory as a whole: a flat `memory.md`, or a `memory/` folder whose index scores each topic's file. */
import type { ImportedLesson } from "../lessons.ts";
import { limits } from "../limits.ts";
import { type Item, type ParsedFile, parseMemoryFile } from "./parse.ts";

export interface MemoryFile {
  /** With `/` between its parts. */
  path: string;
  text: string;
}

export interface Memory extends MemoryFile, ParsedFile {
  /** The lines of an index that only point to a topic. They are not among its `items`. */
  pointers: (Item & { topic: Memory })[];
  /** The index that points to it. */
  index?: Memory;
}

const isIndex = (path: string) => /(^|\/)memory\.md$/i.test(path);
export const isMemoryPath = (path: string) => /(^|\/)memory(\/[^/]+)?\.md$/i.test(path);

const LINK = /\]\((?:\.\/)?([^()\s/]{1,200}\.md)\)|(?:→|->)\s*`?([^\s`/]{1,200}\.md)/i;

export function readMemory(files: MemoryFile[]): Memory[] {
  const all = files.map((file): Memory => {
    const isTopic = !isIndex(file.path) && (/(^|\/)memory\//i.test(file.path) || /^\s*---/.test(file.text));
    return { ...file, ...parseMemoryFile(file.text, isTopic), pointers: [] };
  });
  const topics = new Map(all.filter(({ path }) => !isIndex(path)).map((file) => [file.path.toLowerCase(), file]));

  for (const index of all.filter(({ path }) => isIndex(path))) {
    const folder = index.path.slice(0, -"memory.md".length);
    for (const item of index.items.splice(0)) {
      const [, linked, named] = LINK.exec(item.lesson.rule) ?? [];
      const topic = topics.get(`${folder}${linked ?? named}`.toLowerCase());
      if (topic?.items.length) index.pointers.push({ ...item, topic });
      else index.items.push(item);
    }
    for (const { topic, count, lesson } of index.pointers.filter(({ topic }) => !topic.index)) {
      topic.index = index;
      for (const item of topic.items) {
        item.count ??= count;
        item.lesson.always ??= lesson.always;
      }
    }
  }
  for (const { items, description } of all) for (const { lesson } of items) lesson.appliesWhen ||= description;
  return all;
}

/** Why the board would refuse it, or null. */
export function whyUnfit({ rule, why = "", appliesWhen = "" }: ImportedLesson): string | null {
  const parts = [rule, why, appliesWhen];
  if (parts.some((part) => part.includes("\0"))) return "It holds a NUL character. Remove that";
  const longest = Math.max(...parts.map(({ length }) => length));
  return longest > limits.lessonChars
    ? `It has ${longest} characters, and the limit is ${limits.lessonChars}. Split it`
    : null;
}
