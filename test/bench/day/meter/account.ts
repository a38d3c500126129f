import { AsyncLocalStorage } from "node:async_hooks";
import { noUsage, type Usage } from "../usage.ts";

let byActivity: Record<string, Usage> = {};
let activity = "";

/** Holds a value while an object's code runs, as against the Worker's, whose waiting is free. */
export const inObject = new AsyncLocalStorage<true>();

export function begin(next: string): void {
  activity = next;
}

export function charge(what: keyof Usage, amount = 1): void {
  byActivity[activity] ??= noUsage();
  byActivity[activity][what] += amount;
}

export function chargeWait(what: "innerWaits" | "outerWaits" | "timerMs", amount = 1): void {
  if (inObject.getStore()) charge(what, amount);
}

/** Gives what has been charged, and starts again from nothing. */
export function settle(): Record<string, Usage> {
  const charged = byActivity;
  byActivity = {};
  return charged;
}
