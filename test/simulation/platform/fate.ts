import type { Sighting } from "../coverage.ts";
import { createDice, type Dice } from "../dice.ts";
import { Clock } from "./clock.ts";

/** Shortly before a budget's day ends. */
const START = Date.parse("2041-03-04T23:40:00Z");

/** What every part of one run shares: its time, its luck, and the record of how it is going. */
export class Fate {
  readonly clock = new Clock(START);
  readonly dice: Dice;
  readonly counts: Partial<Record<Sighting, number>> = {};
  /** While it is, no fault strikes. */
  isCalm = true;
  failure: Error | undefined;
  readonly #harshness: number;

  constructor(seed: number) {
    this.dice = createDice(seed);
    // Mild runs get far, and harsh ones pile one fault on another.
    this.#harshness = this.dice.pick([0.5, 1, 2]);
  }

  count(what: Sighting): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  strikes(fault: Sighting, probability: number): boolean {
    const strikes = !this.isCalm && this.dice.chance(probability * this.#harshness);
    if (strikes) this.count(fault);
    return strikes;
  }

  /** Thrown, a finding could be taken by the product for one more failed request. */
  fail(error: unknown): void {
    this.failure ??= error instanceof Error ? error : new Error(String(error));
  }

  require(holds: unknown, promise: string, about: unknown = ""): void {
    if (!holds) this.fail(new Error(`Broken: ${promise}. ${JSON.stringify(about)}`));
  }

  /** Starts something that goes on beside everything else. */
  spawn(process: () => Promise<unknown>): void {
    this.clock.after(0, () => void process().catch((error) => this.fail(error)), null);
  }

  pause(leastMs: number, mostMs: number): Promise<void> {
    return this.clock.sleep(this.dice.between(leastMs, mostMs));
  }
}
