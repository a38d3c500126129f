import { DurableObject } from "cloudflare:workers";
import { migrate } from "drizzle-orm/durable-sqlite/migrator";
import { type Actor, signalbox } from "../../protocol/actors.ts";
import type { Idempotency } from "../../protocol/calls.ts";
import type { StoreName } from "../../protocol/operation.ts";
import type { NameInStore } from "../../protocol/operations.ts";
import type { Result } from "../../protocol/refusal.ts";
import { earliest, SECOND } from "../../protocol/time.ts";
import type { Bindings } from "./bindings.ts";
import type { Behaviour, Context } from "./context.ts";
import { dispatch, type Sweep } from "./dispatch.ts";
import { createErrands, type Errand } from "./errands.ts";
import { markFailed, nextMessages, readBacklog, recordAnswer, settleDeadLetters } from "./outbox.ts";
import { isRead, Store } from "./store.ts";

type Migrations = Parameters<typeof migrate>[1];

/** Only one alarm runs at a time, so it waits no longer than this for a slow errand, which then goes on without it. */
const PATIENCE_MS = 2 * SECOND;
/** The platform throws on a date after 2189, and a ticket may be scheduled for any year. */
const LATEST_ALARM = Date.UTC(2189, 0);

const secureRandom = () => (crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) / 2 ** 32;

/** Gives a `Store` the platform's clock, storage, alarm and network. */
export abstract class StoreObject<Name extends StoreName, Ctx extends Context> extends DurableObject<Bindings> {
  protected readonly store: Store<Name, Ctx>;
  readonly #migrations: Migrations;
  readonly #errands = createErrands<Ctx>({
    list: () => this.store.read((ctx) => this.errands(ctx)),
    record: (outcome) => this.store.write(outcome),
    rearm: () => this.arm(),
  });

  constructor(state: DurableObjectState, env: Bindings, migrations: Migrations, behaviour: Behaviour<Name, Ctx>) {
    super(state, env);
    this.store = new Store({ storage: state.storage, now: () => Date.now(), random: secureRandom }, behaviour);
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
    await this.finishErrands();
  }

  /** The platform gives up on an alarm that keeps throwing, so the cron sweep does the alarm's work and sets it again. */
  async sweep(): Promise<Sweep> {
    const overdueMs = Math.max(0, Date.now() - (this.#dueAt() ?? Date.now()));
    if (overdueMs > 0) await this.ctx.storage.deleteAlarm();
    await this.alarm();
    return { overdueMs, deadLetters: this.store.read(readBacklog).deadLetters };
  }

  async settleDeadLetters(action: "retry" | "discard"): Promise<void> {
    this.store.write((ctx) => settleDeadLetters(ctx, action));
    await this.arm();
  }

  async erase(): Promise<void> {
    await this.ctx.blockConcurrencyWhile(async () => {
      await this.ctx.storage.deleteAll();
      await migrate(this.store.db, this.#migrations);
      this.store.forgetDeadlines();
    });
  }

  /** The I/O that is waiting to be done, due or not. An object with more than its outbox adds to it. */
  protected errands(ctx: Ctx): Errand<Ctx>[] {
    return nextMessages(ctx).map((message) => ({
      key: `outbox:${message.destination}`,
      dueAt: message.nextAttemptAt,
      run: () =>
        dispatch(this.env, message.operation, message.input, signalbox, { key: message.key, digest: message.key }).then(
          (result) => (ctx: Ctx) => recordAnswer(ctx, message, result),
          (error: unknown) => (ctx: Ctx) => markFailed(ctx, message, String(error)),
        ),
    }));
  }

  protected async finishErrands(): Promise<void> {
    const finished = this.#errands.run().then(() => this.arm());
    const patience = Promise.withResolvers<void>();
    const timer = setTimeout(() => patience.resolve(this.arm()), PATIENCE_MS);
    this.ctx.waitUntil(finished);
    await Promise.race([finished, patience.promise]).finally(() => clearTimeout(timer));
  }

  /** Only ever moves the alarm earlier: setting it costs a written row, and a lease is renewed far more often than it ends. */
  protected async arm(): Promise<void> {
    const dueAt = this.#dueAt();
    if (dueAt === null) return;
    const armedFor = await this.ctx.storage.getAlarm();
    const alarmAt = Math.min(Math.max(dueAt, Date.now()), LATEST_ALARM);
    if (armedFor === null || dueAt < armedFor) await this.ctx.storage.setAlarm(alarmAt);
  }

  #dueAt(): number | null {
    return earliest([this.store.choresDueAt(), this.#errands.dueAt()]);
  }
}
