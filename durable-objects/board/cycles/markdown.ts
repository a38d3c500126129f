import { cycleDeeds } from "../../../protocol/cycle-words.ts";
import type { Cycle, Directive } from "../../../protocol/cycles.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { codeBlock } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { readSettings } from "../settings/settings.ts";
import { listCycles } from "./views.ts";

/** On one line, with nothing in it that Markdown would act on. */
const plain = (text: string) => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>&#~|]/g, "\\$&");

const item = ({ asked, response, open }: Directive) =>
  `- [${open ? " " : "x"}] ${[asked, response].filter(Boolean).map(plain).join(" — ")}`;

function section(cycle: Cycle): string {
  const { id, ticketId, ticketTitle, kind, stage, state, agent, by, text, directives, lesson, createdAt } = cycle;
  const parts = [
    `## Cycle ${id} on #${ticketId}: ${plain(ticketTitle)}`,
    `On ${createdAt.slice(0, 10)}, ${plain(by.name)} ${cycleDeeds[kind]}. Work: ${agent}'s ${stage}. State: ${state}.`,
    text && codeBlock(text),
    directives.map(item).join("\n"),
    lesson && `Lesson (${lesson.state}): ${plain(lesson.rule)}`,
  ];
  return `\n${parts.filter(Boolean).join("\n\n")}\n`;
}

export function exportCycles(ctx: BoardContext, input: Input<"exportCycles">): Reply<"exportCycles"> {
  const { items, nextCursor } = listCycles(ctx, { ...input, limit: limits.pageItems });
  const heading = input.cursor === undefined ? `# Cycles of ${plain(readSettings(ctx).name)}\n` : "";
  return { markdown: heading + items.map(section).join(""), nextCursor };
}
