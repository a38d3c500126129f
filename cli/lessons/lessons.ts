import type { Lesson, LessonScope, LessonState } from "../../protocol/lessons.ts";
import { copyLesson } from "../../protocol/memory/copy.ts";
import type { Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { show } from "../output.ts";
import { readAll } from "../pages.ts";
import type { Reference } from "../reference.ts";
import { table } from "../table.ts";
import { findTarget, findTargetOf } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { coloured, facts, heading, paragraphs, relative, section } from "../words.ts";

type Owner = { scope?: LessonScope; agent?: string };
type EditFlags = Place & Owner & { rule?: string; why?: string; when?: string; always?: boolean };
type ListFlags = Place & Owner & { state?: LessonState; offered?: true; run?: string; limit?: number };

const editsIn = ({ rule, why, when, always, scope, agent }: EditFlags) => ({
  rule,
  why,
  appliesWhen: when,
  always,
  scope,
  agent,
});
const nameOf = ({ board, id }: Lesson) => `${board}/${id}`;
const ownerOf = ({ agent, scope }: Lesson) => agent ?? `the ${scope}`;
const tell = (lesson: Lesson) =>
  show(lesson, oneLine(`${nameOf(lesson)} is ${lesson.state}, for ${ownerOf(lesson)}: ${lesson.rule}`));

export async function list(q: string | undefined, flags: ListFlags): Promise<void> {
  const { api, slug } = await findTarget(flags);
  const { state, scope, agent, offered, run: runId, limit } = flags;
  const items = await readAll(
    (paging) => api.listLessons({ slug, q, state, scope, agent, offered, runId, ...paging }),
    limit,
  );
  const words = table(items, {
    lesson: nameOf,
    state: ({ state }) => coloured(state),
    for: ownerOf,
    recurred: ({ recurrences, offered }) => (offered ? `${recurrences}, promote?` : recurrences),
    rule: ({ rule }) => rule,
  });
  show({ items }, items.length > 0 ? words : "No such lessons.");
}

export async function view(reference: Reference, flags: Place): Promise<void> {
  const { api, slug, id } = await findTargetOf(reference, flags);
  const lesson = await api.getLesson({ slug, id });
  const { ticketId, promotionTicketId, expiresAt, recurrences } = lesson;
  const summary = facts({
    State: coloured(lesson.state),
    For: `${ownerOf(lesson)}${lesson.always ? ", in every run" : ""}`,
    Written: `${relative(lesson.createdAt)} by ${lesson.author.name}${ticketId ? ` on #${ticketId}` : ""}`,
    Expires: expiresAt && relative(expiresAt),
    "Decided by": lesson.decidedBy?.name,
    Recurrences: lesson.offered ? `${recurrences}, so it is offered for promotion` : recurrences,
    Promotion: promotionTicketId && `#${promotionTicketId}`,
  });
  const head = `${heading(`${nameOf(lesson)} ${lesson.rule}`)}\n${summary}`;
  show(lesson, paragraphs(head, section("Why", lesson.why), section("When", lesson.appliesWhen)));
}

export async function add(rule: string, flags: EditFlags): Promise<void> {
  const { api, slug } = await findTarget(flags);
  tell(await api.createLesson({ slug, ...editsIn(flags), rule }));
}

export async function decide(decision: "accepted" | "rejected", reference: Reference, flags: EditFlags): Promise<void> {
  const { api, slug, id } = await findTargetOf(reference, flags);
  tell(await api.decideLesson({ slug, id, decision, ...editsIn(flags) }));
}

export async function edit(reference: Reference, flags: EditFlags): Promise<void> {
  const edits = editsIn(flags);
  if (Object.values(edits).every((value) => value === undefined)) {
    throw new CommandFailure("Say what to change, with --rule, --why, --when, --always, --agent or --scope.");
  }
  const { api, slug, id } = await findTargetOf(reference, flags);
  tell(await api.updateLesson({ slug, id, ...edits }));
}

export async function setState(state: "accepted" | "retired", reference: Reference, flags: Place): Promise<void> {
  const { api, slug, id } = await findTargetOf(reference, flags);
  tell(await api.updateLesson({ slug, id, state }));
}

export async function remove(reference: Reference, flags: Place): Promise<void> {
  const { api, slug, id } = await findTargetOf(reference, flags);
  await api.deleteLesson({ slug, id });
  show({ board: slug, id }, `${slug}/${id} is deleted.`);
}

export async function promote(
  reference: Reference,
  flags: Place & { assignee?: string; to?: string[]; decline?: true },
) {
  const { assignee, to, decline } = flags;
  if ([assignee, to, decline].filter(Boolean).length > 1)
    throw new CommandFailure("Give only one of --assignee, --to and --decline.");
  const { api, slug, id } = await findTargetOf(reference, flags);
  if (decline) {
    show(await api.updateLesson({ slug, id, offered: false }), `${slug}/${id} stays as it is.`);
  } else if (to) {
    const lesson = await api.getLesson({ slug, id });
    if (lesson.state !== "accepted") {
      throw new CommandFailure(`Lesson ${id} is ${lesson.state}, and only an accepted one can be promoted.`);
    }
    const copies = await copyLesson(api, lesson, to);
    const lines = copies.map(({ board, added }) => (added ? `Copied to ${board}.` : `${board} knows it already.`));
    show({ items: copies }, lines.join("\n"));
  } else {
    const lesson = await api.promoteLesson({ slug, id, assignee });
    show(lesson, `Filed #${lesson.promotionTicketId}. The lesson is retired when that ticket's change is merged.`);
  }
}
