/** From what the stores said to the items of a briefing, in order. It reads no clock and asks nobody. */
import { hash } from "../../directory/secrets.ts";
import { type BriefingItem, ITEM_ID_CHARS, Section } from "../../protocol/briefing.ts";
import { ahead } from "./ahead.ts";
import { anomalies, silentRunners } from "./anomalies.ts";
import type { Draft, Known } from "./draft.ts";
import { news } from "./news.ts";
import { troubles } from "./troubles.ts";
import { waiting } from "./waiting.ts";

const bySection = (one: Draft, other: Draft) =>
  Section.options.indexOf(one.section) - Section.options.indexOf(other.section);

export function compose(known: Known): Omit<BriefingItem, "mark">[] {
  const coming = known.boards.flatMap((board) => [...ahead(known, board)]);
  // Within a section, items keep this order.
  const drafts = [
    ...troubles(known),
    ...waiting(known),
    ...coming.sort((one, other) => (one.dueAt ?? "").localeCompare(other.dueAt ?? "")),
    ...known.boards.flatMap((board) => [...anomalies(known, board)]),
    ...silentRunners(known),
    ...news(known),
  ].sort(bySection);

  const boards = new Map(known.status.boards.map((board) => [board.slug, board]));
  return drafts.map(({ occurrence, detail = "", since = null, dueAt = null, ...draft }) => {
    const board = boards.get(draft.board ?? "");
    // A later board with the same slug inherits no marks.
    const identity = JSON.stringify([draft.kind, draft.board, board?.createdAt, occurrence]);
    const id = hash(identity).slice(0, ITEM_ID_CHARS);
    return { id, ...draft, boardName: board?.name ?? null, detail, since, dueAt };
  });
}
