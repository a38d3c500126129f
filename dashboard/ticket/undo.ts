/** This tab's edits, to be taken back newest first, and what is being said about the last one. */
import { sharedState } from "../ui/shared-state.ts";

export interface Done {
  what: string;
  undo: () => Promise<{ undone: boolean; note: string | null }[]>;
}

export interface Receipt {
  slug: string;
  title: string;
  /** What the person would not expect. */
  notes: string[];
  offersUndo: boolean;
}

const EDITS_KEPT = 50;

let history: { slug: string; done: Promise<Done | null> }[] = [];

export const { set: showReceipt, useValue: useReceipt } = sharedState<Receipt | null>(null);

/** An edit counts from the moment it is sent, so an undo that comes before the answer does not hit the one before. */
export async function undoable(slug: string, saving: Promise<Done | null>): Promise<void> {
  const entry = { slug, done: saving.catch(() => null) };
  history = [...history, entry].slice(-EDITS_KEPT);
  const done = await entry.done;
  if (!done) history = history.filter((other) => other !== entry);
  // The button undoes the newest edit, so an older one that is answered late must not name it.
  else if (history.at(-1) === entry) showReceipt({ slug, title: done.what, notes: [], offersUndo: true });
  await saving;
}

export async function undoLast(slug: string): Promise<void> {
  const entry = history.findLast((each) => each.slug === slug);
  history = history.filter((other) => other !== entry);
  const done = await entry?.done;
  if (!entry || !done) return showReceipt({ slug, title: "Nothing to undo", notes: [], offersUndo: false });

  const outcomes = await done.undo().catch((error: unknown) => {
    // With no answer it is worth another try.
    if (error instanceof TypeError) history = [...history, entry];
    throw error;
  });
  const count = outcomes.filter(({ undone }) => undone).length;
  const verdict = count === outcomes.length ? "Undone" : count === 0 ? "Not undone" : "Partly undone";
  const notes = outcomes.flatMap(({ note }) => note ?? []);
  showReceipt({ slug, title: `${verdict}: ${done.what}`, notes, offersUndo: false });
}
