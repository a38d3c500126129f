/** The set of automations as one file, which is how it is saved and tried. */
import { useState } from "react";
import type { Reply } from "../../protocol/operations.ts";
import { isRefusal } from "../api/errors.ts";
import { apiWithText, change } from "../api/queries.ts";
import { useDraft } from "../ui/draft.ts";

export type Stored = Reply<"getAutomations">;
export type Saved = Reply<"putAutomations">;

export const fileOf = ({ minDescriptionLength }: Stored, automations: unknown[]) =>
  JSON.stringify({ minDescriptionLength: minDescriptionLength ?? undefined, automations }, null, 2);

export const saveFile = (slug: string, text: string, revision: number) =>
  change("putAutomations", { slug, automations: [] }, apiWithText(text, revision));

/** Unsaved text, which remembers the revision that it began from so that it cannot silently undo another's save. */
export function useEdits(slug: string, key: string, { revision }: Stored) {
  const [draft, keepDraft] = useDraft(`${slug}/automations/${key}`);
  const [began, keepBegan] = useDraft(`${slug}/automations-revision/${key}`);

  /** As a form's key, it clears the complaints about edits that are gone. */
  const [discards, setDiscards] = useState(0);

  function edit(text: string | null) {
    keepDraft(text);
    keepBegan(text === null ? null : (began ?? String(revision)));
  }

  async function save(file: string, consequence: string): Promise<Saved> {
    try {
      const saved = await saveFile(slug, file, Number(began ?? revision));
      edit(null);
      return saved;
    } catch (error) {
      if (!isRefusal(error, "stale-revision")) throw error;
      keepBegan(null);
      throw new Error(`Not saved: the automations changed while you were editing. Your edits are kept. ${consequence}`);
    }
  }

  function discard() {
    edit(null);
    setDiscards(discards + 1);
  }

  return { draft, edit, save, discard, discards };
}
