import { useCallback, useEffect, useState } from "react";
import { keyOf, type Remark, type Spot } from "./remarks.ts";

/** Unsent remarks by their spot, kept for this tab as any draft is. */
export function useRemarks(key: string) {
  const storageKey = `draft:${key}`;
  const [remarks, setRemarks] = useState<ReadonlyMap<string, Remark>>(
    () => new Map(JSON.parse(sessionStorage.getItem(storageKey) ?? "[]")),
  );
  useEffect(() => sessionStorage.setItem(storageKey, JSON.stringify([...remarks])), [storageKey, remarks]);

  const write = useCallback((spot: Spot, text: string | null) => {
    setRemarks((before) => {
      const after = new Map(before);
      if (text === null) after.delete(keyOf(spot));
      else after.set(keyOf(spot), { ...spot, text });
      return after;
    });
  }, []);

  /** Sending takes a while, and whatever was typed meanwhile stays. */
  const forget = (sent: Remark[]) =>
    setRemarks((before) => new Map([...before].filter(([, remark]) => !sent.includes(remark))));

  return { remarks, write, forget };
}
