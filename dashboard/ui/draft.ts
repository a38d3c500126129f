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
  /** Sending takes a while, and whatever was typed meanwhile stays. */
  function forgetSent() {
    const now = sessionStorage.getItem(storageKey) ?? "";
    keep((draft && now.startsWith(draft) ? now.slice(draft.length).trimStart() : now) || null);
  }
  return [draft, keep, forgetSent] as const;
}
