import { constants } from "node:os";
import { stopSignals } from "../launcher.js";

/** A signal ends the process past every `finally`, so what must happen then happens on the way out. */
export async function unlessInterrupted<Value>(work: () => Promise<Value>, onInterruption: () => void): Promise<Value> {
  const exit = (signal: NodeJS.Signals) => process.exit(128 + constants.signals[signal]);
  for (const signal of stopSignals) process.once(signal, exit);
  process.once("exit", onInterruption);
  try {
    return await work();
  } finally {
    for (const signal of stopSignals) process.off(signal, exit);
    process.off("exit", onInterruption);
  }
}
