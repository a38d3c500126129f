import type { Client } from "../client.ts";
import type { Lesson } from "../lessons.ts";

/** Gives other boards a lesson of their own with the same words: to the same agent where there is one, else to all. */
export async function copyLesson(api: Client, lesson: Lesson, boards: string[]) {
  const { rule, why, appliesWhen, always } = lesson;
  const copies = [];
  for (const slug of boards) {
    const { items } = await api.listMembers({ slug });
    const agent = items.find(({ name, kind }) => name === lesson.agent && kind === "agent")?.name;
    const { added } = await api.importLessons({ slug, lessons: [{ rule, why, appliesWhen, always, agent }] });
    copies.push({ board: slug, added: added > 0 });
  }
  if (lesson.offered) await api.updateLesson({ slug: lesson.board, id: lesson.id, offered: false });
  return copies;
}
