import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { limits } from "../../protocol/limits.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useSettled } from "../ui/settled.ts";

/** Longer than the gap between two words, since each forecast is a request. */
const PAUSE_MS = 700;

/** What the board says that this comment would set off. */
export function useForecast(id: number, text: string) {
  const body = useSettled(text.slice(0, limits.commentChars).toWellFormed(), PAUSE_MS);
  const { data: effect, isError } = useQuery({
    ...read("foreseeComment", { slug: useBoard().slug, id, body }),
    placeholderData: keepPreviousData,
  });
  return { effect, words: isError ? "The board has not said who would run." : effect?.message };
}
