import { useEffect, useReducer } from "react";
import { duration, fromNow } from "./format.ts";

export function useNowMs(everyMs: number): number {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {fromNow(at, useNowMs(20_000))}
    </time>
  );
}

export function Elapsed({ since }: { since: string }) {
  return duration(useNowMs(1000) - Date.parse(since));
}
