import type { Context } from "../../../durable-objects/runtime/context.ts";
import type { Reachable } from "../../../durable-objects/runtime/dispatch.ts";
import type { Store } from "../../../durable-objects/runtime/store.ts";
import type { StoreName } from "../../../protocol/operation.ts";
import { SECOND } from "../../../protocol/time.ts";
import type { Appointment, Life } from "./clock.ts";
import type { Fate } from "./fate.ts";
import { isUnreachable, Unreachable } from "./network.ts";
import { openSqlite } from "./sqlite.ts";

export type Hosted = Reachable & { alarm(): Promise<void>; store: Store<StoreName, Context> };

const ALARM_RETRY_MS = 2 * SECOND;

/** What the platform does for one Durable Object: it keeps its storage, rings its alarm, and evicts it. */
export class Host {
  readonly sqlite = openSqlite();
  alarmAt: number | null = null;
  isRinging = false;
  /** Set by every transaction and eviction, and taken back by whoever has judged the result. */
  hasChanged = false;
  readonly #fate: Fate;
  readonly #construct: (state: object) => Hosted;
  readonly #kv = new Map<string, unknown>();
  readonly #breakOffs = new Set<(error: Error) => void>();
  #awake: { object: Hosted; life: Life } | undefined;
  #bell: Appointment | undefined;

  constructor(fate: Fate, construct: (state: object) => Hosted) {
    this.#fate = fate;
    this.#construct = construct;
  }

  get isBusy(): boolean {
    return this.#breakOffs.size > 0;
  }

  /** Runs one of the object's methods, and wakes it first if need be. */
  async enter<Reply>(method: (object: Hosted) => Promise<Reply>): Promise<Reply> {
    const life = this.#awake?.life ?? { isOver: false };
    this.#fate.clock.life = life;
    const { promise: evicted, reject: breakOff } = Promise.withResolvers<never>();
    this.#breakOffs.add(breakOff);
    try {
      this.#awake ??= { life, object: this.#construct(this.#state()) };
      return await Promise.race([method(this.#awake.object), evicted]);
    } catch (error) {
      if (!isUnreachable(error)) this.#fate.fail(error);
      throw error;
    } finally {
      this.#breakOffs.delete(breakOff);
    }
  }

  /** Its memory and its timers go. What it has sent may still arrive. */
  evict(): void {
    if (this.#awake) this.#awake.life.isOver = true;
    this.#awake = undefined;
    this.hasChanged = true;
    for (const breakOff of this.#breakOffs) breakOff(new Unreachable());
  }

  #setAlarm(at: number | null): void {
    const fate = this.#fate;
    if (this.#bell) this.#bell.isCancelled = true;
    this.alarmAt = at;
    if (at === null || fate.strikes("alarm that never rings", 0.002)) return;
    const lateMs = fate.strikes("late alarm", 0.05) ? fate.dice.between(SECOND, 60 * SECOND) : 1;
    this.#bell = fate.clock.after(at - fate.clock.now + lateMs, () => this.#fallDue(), null);
  }

  #fallDue(): void {
    if (this.isRinging) {
      this.#bell = this.#fate.clock.after(ALARM_RETRY_MS, () => this.#fallDue(), null);
      return;
    }
    this.alarmAt = null;
    void this.#ring();
  }

  async #ring(): Promise<void> {
    const fate = this.#fate;
    this.isRinging = true;
    try {
      await this.enter((object) => object.alarm());
    } catch {
      this.#setAlarm(Math.min(this.alarmAt ?? Number.POSITIVE_INFINITY, fate.clock.now + ALARM_RETRY_MS));
    }
    this.isRinging = false;
    if (fate.strikes("repeated alarm", 0.03))
      fate.clock.after(fate.dice.between(0, 5 * SECOND), () => this.isRinging || void this.#ring(), null);
  }

  #state() {
    const { exec, transactionSync } = this.sqlite;
    const kv = this.#kv;
    return {
      storage: {
        sql: { exec, databaseSize: 0 },
        kv: { get: kv.get.bind(kv), put: kv.set.bind(kv), delete: kv.delete.bind(kv) },
        transactionSync: <Value>(work: () => Value) => {
          this.hasChanged = true;
          return transactionSync(work);
        },
        getAlarm: async () => this.alarmAt,
        setAlarm: async (at: number) => this.#setAlarm(at),
        deleteAlarm: async () => this.#setAlarm(null),
      },
      blockConcurrencyWhile: (work: () => Promise<void>) => work().catch((error) => this.#fate.fail(error)),
      waitUntil: (work: Promise<void>) => void work.catch((error) => this.#fate.fail(error)),
      setWebSocketAutoResponse() {},
      getWebSockets: () => [],
    };
  }
}
