import { limits } from "../../protocol/limits.ts";
import { shorten } from "../../protocol/words.ts";
import type { Sighting } from "./schema.ts";

/** The ring is rewritten with every sighting, so only the latest few keep a long body. */
const WHOLE_DETAILS = 10;

export function remember(history: Sighting[], sighting: Sighting): Sighting[] {
  return [sighting, ...history].slice(0, limits.monitorHistory).map((each, age) => {
    return age === WHOLE_DETAILS && each.detail ? { ...each, detail: shorten(each.detail, 200) } : each;
  });
}
