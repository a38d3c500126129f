/**
 * An object's state and the one way to change it, apart from anything that only Cloudflare has.
 *
 * Every call first runs the chores that are due, so it sees the world as of now whether or not the alarm was on time.
 * Then its checks, its handler, its idempotency record and its audit entry commit together or not at all.
 */
import type { DrizzleSqliteDODatabase } from "drizzle-orm/durable-sqlite";
import { type Actor, signalbox } from "../../protocol/actors.ts";
import { auditEntry, type Idempotency, replay } from "../../protocol/calls.ts";
import type { StoreName } from "../../protocol/operation.ts";
import { type NameInStore, operations } from "../../protocol/operations.ts";
import type { Halt } from "../../protocol/policy.ts";
import { Refusal, type Result, resultOf } from "../../protocol/refusal.ts";
import { earliest } from "../../protocol/time.ts";
import { type Behaviour, type Context, randomId } from "./context.ts";
import { drizzleOn } from "./dialect.ts";
import { findRecord, keepRecord } from "./idempotency.ts";
import { post } from "./outbox.ts";

export interface Host {
  storage: DurableObjectStorage;
  now: () => number;
  random: () => number;
}

const MAX_CATCH_UP_ROUNDS = 20;

export class Store<Name extends StoreName, Ctx extends Context> {
  readonly db: DrizzleSqliteDODatabase;
  readonly #host: Host;
  readonly #behaviour: Behaviour<Name, Ctx>;
  /** Undefined until it has been read again after a write. */
  #choresDueAt: number | null | undefined;

  constructor(host: Host, behaviour: Behaviour<Name, Ctx>) {
    this.db = drizzleOn(host.storage);
    this.#host = host;
    this.#behaviour = behaviour;
  }

  call(name: NameInStore<Name>, input: object, actor: Actor, idempotency?: Idempotency): Result<unknown> {
    this.catchUp();
    const work = (ctx: Ctx) => this.#handle(ctx, name, input, idempotency);
    return resultOf(() => (isRead(name) ? work(this.#context(actor)) : this.write(work, actor)));
  }

  #handle(ctx: Ctx, name: NameInStore<Name>, input: object, idempotency?: Idempotency): unknown {
    this.#behaviour.admit?.(ctx, name);
    const record = idempotency && findRecord(ctx, idempotency);
    if (record) return replay(record, idempotency);

    const handler = this.#behaviour.handlers[name] as (ctx: Ctx, input: object) => unknown;
    const reply = handler(ctx, input);
    if (reply instanceof Refusal) return reply;

    const isEmptyPoll = operations[name].polls && reply === null;
    if (idempotency && !isEmptyPoll) keepRecord(ctx, idempotency, reply);
    if (operations[name].audited) post(ctx, "recordAudit", auditEntry(randomId(ctx), ctx.now, ctx.actor, name, input));
    return reply;
  }

  write<Value>(work: (ctx: Ctx) => Value, actor: Actor = signalbox): Value {
    const ctx = this.#context(actor);
    this.forgetDeadlines();
    const value = this.#host.storage.transactionSync(() => {
      const value = work(ctx);
      this.#behaviour.settle?.(ctx);
      return value;
    });
    this.#behaviour.committed?.(ctx);
    return value;
  }

  read<Value>(work: (ctx: Ctx) => Value): Value {
    return work(this.#context(signalbox));
  }

  catchUp(): void {
    for (let round = 0; round < MAX_CATCH_UP_ROUNDS && this.#isDue(this.choresDueAt()); round++) {
      for (const chore of this.#behaviour.chores) {
        if (this.#isDue(this.read(chore.dueAt))) this.write(chore.run);
      }
    }
  }

  settleRestored(halt: Halt): void {
    this.write((ctx) => this.#behaviour.restored?.(ctx, halt));
  }

  forgetDeadlines(): void {
    this.#choresDueAt = undefined;
  }

  choresDueAt(): number | null {
    if (this.#choresDueAt === undefined) {
      this.#choresDueAt = this.read((ctx) => earliest(this.#behaviour.chores.map((chore) => chore.dueAt(ctx))));
    }
    return this.#choresDueAt;
  }

  #isDue(time: number | null): boolean {
    return time !== null && time <= this.#host.now();
  }

  #context(actor: Actor): Ctx {
    const { storage, now, random } = this.#host;
    const storedBytes = () => storage.sql.databaseSize;
    return this.#behaviour.extend({ db: this.db, now: now(), random, actor, storedBytes });
  }
}

export const isRead = (name: keyof typeof operations) =>
  operations[name].reads === true || operations[name].route?.method === "GET";
