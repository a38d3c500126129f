import { useEffect, useState } from "react";

const PAUSE_MS = 200;

/** The text as it was when typing last paused, so that a search costs one request and not one a key. */
export function useSettled(text: string, pauseMs = PAUSE_MS): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), pauseMs);
    return () => clearTimeout(timer);
  }, [text, pauseMs]);
  return settled;
}
