import { MINUTE, SECOND } from "../../../protocol/time.ts";
import type { Fate } from "./fate.ts";

/** The one error that the simulation makes on purpose. Any other is a bug. */
export class Unreachable extends Error {
  constructor() {
    super("Network connection lost.");
  }
}

export function isUnreachable(error: unknown): boolean {
  return error instanceof Unreachable || (error instanceof Error && isUnreachable(error.cause));
}

/** Carries every request: from runners and people, between objects, to D1 and to the outside. */
export class Network {
  readonly #fate: Fate;
  readonly #downUntil = new Map<string, number>();

  constructor(fate: Fate) {
    this.#fate = fate;
  }

  takeDown(destination: string, durationMs: number): void {
    this.#downUntil.set(destination, this.#fate.clock.now + durationMs);
  }

  isDown(destination: string): boolean {
    return !this.#fate.isCalm && this.#fate.clock.now < (this.#downUntil.get(destination) ?? 0);
  }

  request<Reply>(destination: string, serve: () => Promise<Reply>, signal?: AbortSignal | null): Promise<Reply> {
    const fate = this.#fate;
    const { clock, dice } = fate;
    const caller = clock.life;
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    signal?.addEventListener("abort", () => reject(signal.reason));

    const latencyMs = () =>
      fate.strikes("slow request", 0.03) ? dice.between(SECOND, 8 * SECOND) : dice.between(1, 60);
    const timeOut = () => clock.after(dice.between(100, 12 * SECOND), () => reject(new Unreachable()), caller);
    const arriveUnheard = () => clock.after(dice.between(0, 3 * MINUTE), () => void serve().catch(() => {}), null);
    const answer = (settle: () => void) =>
      fate.strikes("write that commits and times out", 0.02) ? timeOut() : clock.after(latencyMs(), settle, caller);
    const arrive = () =>
      void serve().then(
        (reply) => answer(() => resolve(reply)),
        (error) => answer(() => reject(error)),
      );

    if (this.isDown(destination) || fate.strikes("lost request", 0.02)) timeOut();
    else if (fate.strikes("request that arrives after later ones", 0.01)) {
      timeOut();
      arriveUnheard();
    } else {
      clock.after(latencyMs(), arrive, null);
      if (fate.strikes("repeated request", 0.02)) arriveUnheard();
    }
    return promise;
  }
}
