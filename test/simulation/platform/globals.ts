import { format } from "node:util";
import type { Appointment } from "./clock.ts";
import type { Fate } from "./fate.ts";

/** Takes over this thread's time, chance and `fetch`, so that the product can reach nothing real. */
export function replaceGlobals(fate: Fate, fetch: (url: string, init: RequestInit) => Promise<Response>): void {
  const { clock, dice } = fate;
  Date.now = () => clock.now;
  Math.random = dice.random;
  Object.assign(crypto, {
    getRandomValues: (numbers: Uint32Array) => numbers.map(() => dice.random() * 2 ** 32),
    randomUUID: () => [8, 4, 4, 4, 12].map(dice.hex).join("-"),
  });
  Object.assign(globalThis, {
    fetch,
    setTimeout: (happen: () => void, delayMs: number) => clock.after(delayMs, happen),
    clearTimeout: (appointment: Appointment) => Object.assign(appointment, { isCancelled: true }),
    WebSocketRequestResponsePair: class {},
  });
  // The runtime survives an errand's bug by logging it, which here must not pass.
  console.error = (...words) => {
    if (/^The errand /.test(words[0])) fate.fail(new Error(format(...words)));
  };
}
