import { useState } from "react";

/** Unsent text, kept for this tab so that neither closing a dialog nor a reload loses it. Null is no draft. */
export function useDraft(key: string) {
  const storageKey = `draft:${key}`;
  const [draft, setDraft] = useState(() => sessionStorage.getItem(storageKey));
  function keep(text: string | null) {
    setDraft(text);
    if (text === null) sessionStorage.removeItem(storageKey);
    else sessionStorage.setItem(storageKey, text);
  }
  return [draft, keep] as const;
}
