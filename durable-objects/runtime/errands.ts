/**
 * I/O that an object does by itself: delivering its outbox, probing a URL, notifying a channel. An errand is not marked
 * as started. It stays due in storage until its outcome is recorded, so a crash repeats it and cannot lose it.
 */
import { earliest, SECOND } from "../../protocol/time.ts";

export interface Errand<Ctx> {
  /** Errands with one key never overlap. Others do, so a slow one holds up nothing else. */
  key: string;
  dueAt: number;
  /** Does the I/O, expected failures included, and returns how to record the outcome. */
  run(): Promise<(ctx: Ctx) => void>;
}

interface Desk<Ctx> {
  list(): Errand<Ctx>[];
  record(outcome: (ctx: Ctx) => void): void;
  /** Called when an errand has ended while others go on, since its outcome may have brought a deadline forward. */
  rearm(): Promise<void>;
}

/** Keeps one invocation within the platform's limit on subrequests; the alarm brings the next. */
const ERRANDS_PER_TURN = 40;
/** When to look again if the object dies with an errand under way, or an errand itself has a bug. */
const RESCUE_MS = 45 * SECOND;

export function createErrands<Ctx>(desk: Desk<Ctx>) {
  const underWay = new Map<string, Promise<void>>();
  const restingUntil = new Map<string, number>();

  const waiting = () =>
    desk
      .list()
      .filter(({ key }) => !underWay.has(key))
      .map((errand) => ({ ...errand, dueAt: Math.max(errand.dueAt, restingUntil.get(errand.key) ?? 0) }));

  function startDue(turn = { left: ERRANDS_PER_TURN }): void {
    for (const errand of waiting()) {
      if (errand.dueAt <= Date.now() && turn.left-- > 0) underWay.set(errand.key, carryOut(errand, turn));
    }
  }

  async function carryOut({ key, run }: Errand<Ctx>, turn: { left: number }): Promise<void> {
    try {
      desk.record(await Promise.resolve().then(run));
    } catch (error) {
      console.error(`The errand ${key} failed.`, error);
      restingUntil.set(key, Date.now() + RESCUE_MS);
    }
    underWay.delete(key);
    const othersGoOn = underWay.size > 0;
    startDue(turn);
    if (othersGoOn) await desk.rearm();
  }

  return {
    /** Starts what is due, and settles when nothing is under way, the errands that follow from these included. */
    async run(): Promise<void> {
      startDue();
      while (underWay.size > 0) await Promise.all(underWay.values());
    },

    dueAt: () => earliest([...waiting().map(({ dueAt }) => dueAt), underWay.size > 0 ? Date.now() + RESCUE_MS : null]),
  };
}
