import { useQuery } from "@tanstack/react-query";
import { readAll } from "../api/queries.ts";
import type { Options } from "../ui/Field.tsx";

/** `chosen` is an option before the boards arrive and after its board is gone, so that a select never drops it. */
export function useBoardOptions(none: string, chosen?: string | null): Options {
  const names = new Map([["", none]]);
  if (chosen) names.set(chosen, chosen);
  for (const { slug, name } of useQuery(readAll("listBoards", {})).data ?? []) names.set(slug, name);
  return [...names];
}
