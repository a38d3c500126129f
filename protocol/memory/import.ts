/** Importing memory files, as the CLI and the dashboard both do it. */
import { inBatches } from "../batches.ts";
import type { Client } from "../client.ts";
import type { ImportedLesson } from "../lessons.ts";
import { limits } from "../limits.ts";
import { plural } from "../words.ts";
import { type Memory, readMemory, whyUnfit } from "./read.ts";

export interface ImportPlan {
  lessons: ImportedLesson[];
  /** What is not imported, and why. `isFault` unless it was never meant as a lesson. */
  leftOut: { where: string; why: string; isFault: boolean }[];
}

interface Owners {
  /** The board's. */
  agents: string[];
  /** Takes the place of the agent that a file's folder or title names. */
  agent?: string;
}

export function planImport(files: { path: string; bytes: Uint8Array }[], owners: Owners): ImportPlan {
  const plan: ImportPlan = { lessons: [], leftOut: [] };
  const fault = (where: string, why: string) => plan.leftOut.push({ where, why, isFault: true });

  const readable = files.flatMap(({ path, bytes }) => {
    const text = asText(bytes);
    if (text === null) fault(path, "It is not UTF-8 text. Save it as UTF-8");
    return text === null ? [] : [{ path, text }];
  });
  for (const file of readMemory(readable)) {
    const { path, items, otherLines } = file;
    const owner = owners.agent ?? agentOf(file, owners.agents);
    const strangers = new Set<string>();
    for (const { from, count = 0, lesson } of items) {
      const agent = lesson.scope ? undefined : (lesson.agent ?? owner);
      const why = whyUnfit(lesson);
      // KittyClaw counts a lesson down each time that it turns out wrong.
      const standing = count < 0 ? { state: "retired" as const } : { recurrences: Math.min(count, 1_000_000) };
      if (agent && !owners.agents.includes(agent)) strangers.add(agent);
      else if (why) fault(`${path}:${from + 1}`, why);
      else plan.lessons.push({ ...standing, ...lesson, agent });
    }
    for (const name of strangers) fault(path, `This board has no agent "${name}". Add it, or choose another agent`);
    if (otherLines[0] !== undefined) {
      const why = `${plural(otherLines.length, "line")} outside the list of lessons`;
      plan.leftOut.push({ where: `${path}:${otherLines[0] + 1}`, why, isFault: false });
    }
  }
  return plan;
}

function asText(bytes: Uint8Array): string | null {
  try {
    return bytes.includes(0) ? null : new TextDecoder("utf-8", { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    return null;
  }
}

/** By its place in `.agents/`, or else by a folder or a title that is one of the board's agents. */
function agentOf({ path, title, index }: Memory, agents: string[]): string | undefined {
  const [, isInAgents, folder] = /(?:^|\/)(\.agents\/)?([^/]+)\/memory(?:\.md$|\/)/.exec(path.toLowerCase()) ?? [];
  const [, titled] = /^memory(?: index)?\s*[—–:-]\s*([a-z0-9-]+)$/.exec((index?.title ?? title).toLowerCase()) ?? [];
  return isInAgents || agents.includes(folder ?? "") ? folder : titled;
}

/** Each request is safe to repeat, so an import that broke off is finished by running it again. */
export async function sendLessons(api: Pick<Client, "importLessons">, slug: string, lessons: ImportedLesson[]) {
  const total = { added: 0, known: 0 };
  for (const batch of inBatches(lessons, limits.lessonsPerImport)) {
    const { added, known } = await api.importLessons({ slug, lessons: batch });
    total.added += added;
    total.known += known;
  }
  return total;
}

/** "12 for programmer, 3 for the board". */
export function describePlan({ lessons }: ImportPlan): string {
  const counts = new Map<string, number>();
  for (const { agent, scope = "board" } of lessons) {
    const owner = agent ?? `the ${scope}`;
    counts.set(owner, (counts.get(owner) ?? 0) + 1);
  }
  return [...counts].map(([owner, count]) => `${count} for ${owner}`).join(", ");
}
