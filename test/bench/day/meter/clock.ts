/** Time stands still until the benchmark moves it, so no count depends on how busy the machine is. */
import { charge, inObject } from "./account.ts";

let now = Date.now();
let lastTimerId = 0;
const timers = new Map<number, number>();

globalThis.Date = new Proxy(Date, {
  construct: (target, given, extending) => Reflect.construct(target, given.length > 0 ? given : [now], extending),
  get: (target, key) => (key === "now" ? () => now : Reflect.get(target, key)),
});

Object.assign(globalThis, {
  setTimeout(_: () => void, ms = 0) {
    timers.set(++lastTimerId, inObject.getStore() ? ms : 0);
    return lastTimerId;
  },
  clearTimeout: (id: number) => timers.delete(id),
});

/** No timer fires: each is a time limit. One that an object has left pending is billed for its whole length. */
export function moveClock(to: number): void {
  for (const billedMs of timers.values()) charge("timerMs", billedMs);
  timers.clear();
  now = Math.max(now, to);
}
