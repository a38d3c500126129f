import { DurableObject } from "cloudflare:workers";
import { migrate } from "drizzle-orm/durable-sqlite/migrator";
import { type Actor, signalbox } from "../../protocol/actors.ts";
import type { Idempotency } from "../../protocol/calls.ts";
import type { StoreName } from "../../protocol/operation.ts";
import type { NameInStore } from "../../protocol/operations.ts";
import type { Result } from "../../protocol/refusal.ts";
import type { Bindings } from "./bindings.ts";
import type { Behaviour, Context } from "./context.ts";
import { createCourier } from "./courier.ts";
import { dispatch, type Sweep } from "./dispatch.ts";
import { isRead, Store } from "./store.ts";

type Migrations = Parameters<typeof migrate>[1];

const secureRandom = () => (crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) / 2 ** 32;

/** Gives a `Store` the platform's clock, storage, alarm and network. */
export abstract class StoreObject<Name extends StoreName, Ctx extends Context> extends DurableObject<Bindings> {
  protected readonly store: Store<Name, Ctx>;
  protected readonly deliverDue: () => Promise<void>;
  readonly #migrations: Migrations;

  constructor(state: DurableObjectState, env: Bindings, migrations: Migrations, behaviour: Behaviour<Name, Ctx>) {
    super(state, env);
    this.store = new Store({ storage: state.storage, now: () => Date.now(), random: secureRandom }, behaviour);
    this.deliverDue = createCourier(this.store, ({ operation, input, key }) =>
      dispatch(env, operation, input, signalbox, { key, digest: key }),
    );
    this.#migrations = migrations;
    void state.blockConcurrencyWhile(() => migrate(this.store.db, migrations));
  }

  async call(name: NameInStore<Name>, input: object, actor: Actor, key?: Idempotency): Promise<Result<unknown>> {
    const dueBefore = this.store.choresDueAt();
    const result = this.store.call(name, input, actor, key);
    if (!isRead(name) || this.store.choresDueAt() !== dueBefore) await this.arm();
    return result;
  }

  override async alarm(): Promise<void> {
    this.store.catchUp();
    await this.deliverDue();
    await this.arm();
  }

  /** The platform gives up on an alarm that keeps throwing, so the cron sweep does the alarm's work and sets it again. */
  async sweep(): Promise<Sweep> {
    const overdueMs = Math.max(0, Date.now() - (this.store.dueAt() ?? Date.now()));
    if (overdueMs > 0) await this.ctx.storage.deleteAlarm();
    await this.alarm();
    return { overdueMs };
  }

  async erase(): Promise<void> {
    await this.ctx.blockConcurrencyWhile(async () => {
      await this.ctx.storage.deleteAll();
      await migrate(this.store.db, this.#migrations);
      this.store.forgetDeadlines();
    });
  }

  /** Only ever moves the alarm earlier: setting it costs a written row, and a lease is renewed far more often than it ends. */
  protected async arm(): Promise<void> {
    const dueAt = this.store.dueAt();
    if (dueAt === null) return;
    const armedFor = await this.ctx.storage.getAlarm();
    if (armedFor === null || dueAt < armedFor) await this.ctx.storage.setAlarm(dueAt);
  }
}
