import { setImmediate } from "node:timers/promises";

/** One life of an object. Once it is gone, none of its timers fire and no answer reaches it. */
export interface Life {
  isOver: boolean;
}

export interface Appointment {
  at: number;
  happen(): void;
  life: Life | null;
  isCancelled: boolean;
}

/** Time moves from one appointment to the next. Each is one step, in which one party runs until it has to wait. */
export class Clock {
  now: number;
  /** Whose code is running, or null for anyone but an object. */
  life: Life | null = null;
  /** Latest first. */
  readonly #agenda: Appointment[] = [];

  constructor(now: number) {
    this.now = now;
  }

  after(delayMs: number, happen: () => void, life = this.life): Appointment {
    const appointment = { at: this.now + Math.max(0, Math.round(delayMs)), happen, life, isCancelled: false };
    this.#agenda.splice(this.#agenda.findLastIndex(({ at }) => at > appointment.at) + 1, 0, appointment);
    return appointment;
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.after(delayMs, resolve));
  }

  async step(): Promise<void> {
    let next = this.#agenda.pop();
    while (next?.isCancelled || next?.life?.isOver) next = this.#agenda.pop();
    if (!next) throw new Error("Nothing is left to happen");
    this.now = Math.max(this.now, next.at);
    this.life = next.life;
    next.happen();
    // Nothing here does real I/O, so by now every promise has got as far as it can.
    await setImmediate();
  }
}
