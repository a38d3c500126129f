/** What the board holds as lessons is cut from an agent's memory files, or it would be given twice, or after its retirement. */
import { inBatches } from "../../protocol/batches.ts";
import { limits } from "../../protocol/limits.ts";
import type { Item } from "../../protocol/memory/parse.ts";
import { type Memory, type MemoryFile, readMemory, whyUnfit } from "../../protocol/memory/read.ts";

/** Says of each rule whether the board knows it. */
export type MatchLessons = (rules: string[]) => Promise<boolean[]>;

export async function withoutLessons(files: MemoryFile[], match: MatchLessons): Promise<MemoryFile[]> {
  const memories = readMemory(files);
  const rules = memories.flatMap(({ items }) => items.flatMap(({ lesson }) => (whyUnfit(lesson) ? [] : [lesson.rule])));
  const known = new Set<string>();
  for (const batch of inBatches(rules, limits.lessonsPerImport)) {
    const answers = await match(batch);
    for (const [at, rule] of batch.entries()) if (answers[at]) known.add(rule);
  }

  const isKnown = ({ lesson }: Item) => known.has(lesson.rule);
  const isSpent = ({ items, otherLines }: Memory) => items.every(isKnown) && otherLines.length === 0;
  return memories.flatMap((file) => {
    const { path, text, lines, items, pointers } = file;
    const cut = [...items.filter(isKnown), ...pointers.filter(({ topic }) => isSpent(topic))];
    if (cut.length === 0) return [{ path, text }];
    if (isSpent(file) && cut.length === items.length + pointers.length) return [];
    const kept: (string | null)[] = [...lines];
    for (const { from, to } of cut) kept.fill(null, from, to);
    return [{ path, text: kept.filter((line) => line !== null).join("\n") }];
  });
}
