import type { ImportNote } from "../../protocol/imports.ts";
import { limits } from "../../protocol/limits.ts";
import { shorten } from "../../protocol/words.ts";
import { oneLine } from "../terminal.ts";

export type Notes = ReturnType<typeof createNotes>;

/** Gathers what a person should know. Notes that say the same become one, with a list of what they are about. */
export function createNotes() {
  const notes = new Map<string, Pick<ImportNote, "kind"> & { items: Set<string> }>();
  const add = (kind: ImportNote["kind"]) => (what: string, item?: string) => {
    const note = notes.get(what) ?? { kind, items: new Set() };
    if (item !== undefined) note.items.add(tidy(item));
    notes.set(what, note);
  };
  return {
    leftOut: add("left-out"),
    changed: add("changed"),
    toDo: add("to-do"),
    all: (): ImportNote[] =>
      [...notes].map(([what, { kind, items }]) => ({ kind, what: tidy(what), items: [...items], count: items.size })),
  };
}

const tidy = (text: string) => shorten(oneLine(text).toWellFormed(), limits.reasonChars) || "(blank)";

/** As much as a terminal shows, and a board keeps. */
export const abridge = (notes: ImportNote[]) =>
  notes.slice(0, limits.importNotes).map((note) => ({ ...note, items: note.items.slice(0, limits.importNoteItems) }));
