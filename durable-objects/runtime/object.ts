import { DurableObject } from "cloudflare:workers";
import { type Actor, signalbox } from "../../protocol/actors.ts";
import type { Rows } from "../../protocol/backups.ts";
import type { Idempotency } from "../../protocol/calls.ts";
import type { StoreName } from "../../protocol/operation.ts";
import type { NameInStore } from "../../protocol/operations.ts";
import type { Halt } from "../../protocol/policy.ts";
import { type Result, refuse, resultOf } from "../../protocol/refusal.ts";
import { earliest, SECOND } from "../../protocol/time.ts";
import { dumpPage } from "./backup/dump.ts";
import { endAbandonedJournal } from "./backup/journal.ts";
import { insertRows } from "./backup/tables.ts";
import type { Bindings } from "./bindings.ts";
import type { Behaviour, Context } from "./context.ts";
import { dispatch, type Sweep } from "./dispatch.ts";
import { createErrands, type Errand } from "./errands.ts";
import { applyMigrations, countOf, type Migrations } from "./migrations.ts";
import { markFailed, nextMessages, readBacklog, recordAnswer, settleDeadLetters } from "./outbox.ts";
import { cacheReads } from "./read-cache.ts";
import { isRead, Store } from "./store.ts";
import { sweepObjects } from "./sweep.ts";

const RESTORING = "restoring";
const closed = () => refuse("unavailable", "A restore is under way, or was cut short and must be run again.");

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
    list: () => (this.isRestoring ? [] : this.store.read((ctx) => this.errands(ctx))),
    record: (outcome) => this.isRestoring || this.store.write(outcome),
    rearm: () => this.arm(),
  });
  /** Then its tables are half filled, and may be those of an earlier release, so no feature may look at them. */
  protected isRestoring = this.ctx.storage.kv.get(RESTORING) === true;

  constructor(state: DurableObjectState, env: Bindings, migrations: Migrations, behaviour: Behaviour<Name, Ctx>) {
    super(state, env);
    const storage = cacheReads(state.storage, migrations);
    this.store = new Store({ storage, now: () => Date.now(), random: secureRandom }, behaviour);
    this.#migrations = migrations;
    if (!this.isRestoring) void state.blockConcurrencyWhile(() => applyMigrations(this.store.db, migrations));
  }

  async call(name: NameInStore<Name>, input: object, actor: Actor, key?: Idempotency): Promise<Result<unknown>> {
    if (this.isRestoring) return resultOf(closed);
    const dueBefore = this.store.choresDueAt();
    const result = this.store.call(name, input, actor, key);
    if (!isRead(name) || this.store.choresDueAt() !== dueBefore) await this.arm();
    return result;
  }

  override async alarm(): Promise<void> {
    if (this.isRestoring) return;
    this.store.catchUp();
    await this.finishErrands();
  }

  /** The platform gives up on an alarm that keeps throwing, so the cron sweep does the alarm's work and sets it again. */
  async sweep(): Promise<Sweep> {
    endAbandonedJournal(this.ctx.storage, Date.now());
    const overdueMs = Math.max(0, Date.now() - (this.#dueAt() ?? Date.now()));
    if (overdueMs > 0) await this.ctx.storage.deleteAlarm();
    // Set again at once, in case the object dies during the errands.
    await Promise.all([this.alarm(), overdueMs > 0 && this.arm()]);
    return { overdueMs, deadLetters: this.store.read(readBacklog).deadLetters };
  }

  sweepGroup(addresses: string[]) {
    return sweepObjects(this.env, addresses);
  }

  async settleDeadLetters(action: "retry" | "discard"): Promise<void> {
    this.store.write((ctx) => settleDeadLetters(ctx, action));
    await this.arm();
  }

  erase(): Promise<void> {
    return this.#startAfresh();
  }

  countMigrations(): number {
    return countOf(this.#migrations);
  }

  dump(cursor?: string) {
    const { storage } = this.ctx;
    const readPage = () => dumpPage(storage, this.countMigrations(), Date.now(), cursor);
    return resultOf(() => (this.isRestoring ? closed() : storage.transactionSync(readPage)));
  }

  /** The rows go into the tables of the release that wrote them, and are then migrated as they would have been there. */
  startRestore(migrations: number): Promise<void> {
    return this.#startAfresh(migrations);
  }

  load(tables: Rows[]): Result<null> {
    if (!this.isRestoring) return resultOf<null>(() => refuse("conflict", "No restore is under way."));
    const { storage } = this.ctx;
    storage.transactionSync(() => {
      for (const rows of tables) insertRows(storage.sql, rows);
    });
    return { ok: true, value: null };
  }

  async finishRestore(halt: Halt): Promise<void> {
    if (!this.isRestoring) return;
    await applyMigrations(this.store.db, this.#migrations);
    this.store.settleRestored(halt);
    this.ctx.storage.kv.delete(RESTORING);
    this.isRestoring = false;
    await this.arm();
  }

  /** Whoever is connected knows a state that is about to go. */
  protected disconnect(): void {}

  #startAfresh(migrationsOfBackup?: number): Promise<void> {
    this.disconnect();
    return this.ctx.blockConcurrencyWhile(async () => {
      await this.ctx.storage.deleteAll();
      this.isRestoring = migrationsOfBackup !== undefined;
      if (this.isRestoring) this.ctx.storage.kv.put(RESTORING, true);
      await applyMigrations(this.store.db, this.#migrations, migrationsOfBackup);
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
    if (this.isRestoring) return null;
    return earliest([this.store.choresDueAt(), this.#errands.dueAt()]);
  }
}
