import { setTimeout as delay } from "node:timers/promises";
import { MINUTE } from "../../protocol/time.ts";

/** Looks until there is something, for the programs that run outside vitest and so have no `vi.waitFor`. */
export async function until<Value>(what: string, look: () => Value | Promise<Value>, limitMs = 3 * MINUTE) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await delay(200)) {
    const found = await look();
    if (found) return found as Exclude<Value, false | null | undefined>;
  }
  throw new Error(`Waited in vain until ${what}.`);
}
