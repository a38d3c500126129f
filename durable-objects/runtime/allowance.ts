import { MINUTE, SECOND } from "../../protocol/time.ts";

/** Rate limits by key. They are kept in memory: a restart forgives a flood, and refusing one costs no written row. */
export class Allowances {
  readonly #left = new Map<string | number, { count: number; at: number }>();

  /** Takes one and returns 0, or returns how many seconds to wait for one. */
  take(key: string | number, perMinute: number, now: number): number {
    const last = this.#left.get(key) ?? { count: perMinute, at: now };
    const count = Math.min(perMinute, last.count + (Math.max(0, now - last.at) * perMinute) / MINUTE);
    this.#left.set(key, { count: count >= 1 ? count - 1 : count, at: now });
    return count >= 1 ? 0 : Math.ceil(((1 - count) * MINUTE) / perMinute / SECOND);
  }
}
