/** A lesson becomes part of the repository by an ordinary ticket, and is given for as long as its change is not merged. */
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { codeBlock, shorten } from "../../../protocol/words.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { columnWithRole } from "../tickets/columns.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import { createTicket } from "../tickets/write.ts";
import { lessonsPromotedBy, requireLesson } from "./queries.ts";
import type { LessonRow } from "./schema.ts";
import { reviseLesson } from "./store.ts";

export function promoteLesson(ctx: BoardContext, { id, assignee }: Input<"promoteLesson">): LessonRow {
  const lesson = requireLesson(ctx, id);
  if (lesson.state !== "accepted") {
    throw refuse("conflict", `Lesson ${id} is ${lesson.state}, and only an accepted one can be promoted.`);
  }
  if (lesson.sharedKey) {
    throw refuse(
      "conflict",
      `Lesson ${id} is the workspace's, which has no repository. Give it to a board or an agent first.`,
    );
  }
  const earlier = findTicket(ctx, lesson.promotionTicketId);
  if (earlier && roleOf(ctx, earlier) !== "done") {
    throw refuse("conflict", `Ticket #${earlier.id} is promoting lesson ${id} already.`);
  }
  const ticket = createTicket(ctx, { ...ticketFor(lesson), assignee, status: columnWithRole(ctx, "todo").name });
  return change(ctx, lesson, { promotionTicketId: ticket.id, isOfferAnswered: true });
}

const fileFor = ({ agent }: LessonRow) => (agent ? `.agents/${agent}/SKILL.md` : ".agents/preamble.md");

function ticketFor(lesson: LessonRow) {
  const { id, rule, why, appliesWhen } = lesson;
  const path = fileFor(lesson);
  const words = [rule, why && `Why: ${why}`, appliesWhen && `When: ${appliesWhen}`].filter(Boolean).join("\n");
  return {
    title: shorten(`Add to ${path}: ${rule}`, limits.titleChars),
    description: [
      `Write lesson ${id} into \`${path}\`, where it fits and in the style of that file.`,
      codeBlock(words),
      "If the file does not exist, report `blocked`: a new one would replace the built-in instructions, which `signalbox init` writes out.",
      "The lesson is retired when this ticket's change is merged.",
    ].join("\n\n"),
    acceptanceCriteria: `- \`${path}\` states the rule.\n- Nothing else in it is lost, and no other file changes.`,
  };
}

function change(ctx: BoardContext, lesson: LessonRow, changes: Partial<LessonRow>): LessonRow {
  appendEvent(ctx, "lesson.changed", null, { lessonId: lesson.id });
  return reviseLesson(ctx, lesson, changes);
}

export function retirePromoted(ctx: BoardContext, { ticketId }: FreshEvent): void {
  for (const lesson of lessonsPromotedBy(ctx, ticketId)) {
    // One that has been reworded or given to others since says what the file does not, and is still needed.
    const asked = findTicket(ctx, ticketId)?.description ?? "";
    const isWritten = !lesson.sharedKey && asked.includes(fileFor(lesson)) && asked.includes(lesson.rule);
    if (lesson.state === "accepted" && isWritten) change(ctx, lesson, { state: "retired" });
  }
}

export function restoreUnpromoted(ctx: BoardContext, { ticketId }: FreshEvent): void {
  for (const lesson of lessonsPromotedBy(ctx, ticketId)) {
    if (lesson.state === "retired" && !lesson.sharedKey) change(ctx, lesson, { state: "accepted" });
  }
}
