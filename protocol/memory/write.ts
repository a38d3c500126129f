import type { Lesson } from "../lessons.ts";

const order = { agent: 0, board: 1, workspace: 2 };

const headingOf = ({ scope, agent }: Lesson) =>
  ({ agent: `For the agent ${agent}`, board: "For the board", workspace: "For the workspace" })[scope];

/** Markdown that `readMemory` reads as the same lessons. The narrowest come first, or an import would find them covered. */
export function writeMemory(boardName: string, lessons: Lesson[]): string {
  const sections = new Map<string, string[]>();
  for (const lesson of lessons.toSorted((one, other) => order[one.scope] - order[other.scope])) {
    const heading = headingOf(lesson);
    if (!sections.has(heading)) sections.set(heading, []);
    sections.get(heading)?.push(itemOf(lesson));
  }
  const written = [...sections].map(([heading, items]) => `## ${heading}\n\n${items.join("\n")}`);
  return `${[`# Lessons of ${boardName}`, ...written].join("\n\n")}\n`;
}

function itemOf({ rule, why, appliesWhen, always, state, recurrences }: Lesson): string {
  const fields = { Why: why, When: appliesWhen, Given: always && "always", State: state !== "accepted" && state };
  const lines = Object.entries(fields).flatMap(([label, value]) =>
    value ? [`  - ${label}: ${value.replace(/\n(?!\n)/g, "\n    ")}`] : [],
  );
  return [`- [+${recurrences}] ${rule}`, ...lines].join("\n");
}
