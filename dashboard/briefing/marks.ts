import type { BriefingItem, Mark } from "../../protocol/briefing.ts";
import { limits } from "../../protocol/limits.ts";
import { MINUTE } from "../../protocol/time.ts";
import { api, queryClient, read } from "../api/queries.ts";
import { deviceTimeZone } from "../ui/TimeZoneInput.tsx";

/** It asks every board three times, so it is not polled. */
export const briefingQuery = { ...read("getBriefing", { all: true, timeZone: deviceTimeZone() }), staleTime: MINUTE };

export type SetMark = (items: BriefingItem[], state: Mark["state"] | null, seconds?: number) => Promise<void>;

/** Writes the mark into the briefing that is on screen, which spares asking the boards again. */
export const setMark: SetMark = async (items, state, seconds) => {
  for (let from = 0; from < items.length; from += limits.pageItems) {
    const ids = items.slice(from, from + limits.pageItems).map(({ id }) => id);
    const mark = await (state ? api.markBriefingItems({ ids, state, seconds }) : api.unmarkBriefingItems({ ids }));
    // A read that is under way may be older than the mark.
    await queryClient.cancelQueries(briefingQuery);
    queryClient.setQueryData(
      briefingQuery.queryKey,
      (briefing) =>
        briefing && {
          ...briefing,
          items: briefing.items.map((item) => (ids.includes(item.id) ? { ...item, mark } : item)),
        },
    );
  }
};
