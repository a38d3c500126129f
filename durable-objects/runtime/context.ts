import type { DrizzleSqliteDODatabase } from "drizzle-orm/durable-sqlite";
import type { Actor } from "../../protocol/actors.ts";
import type { StoreName } from "../../protocol/operation.ts";
import type { Input, NameInStore, StoredReply } from "../../protocol/operations.ts";
import type { Halt } from "../../protocol/policy.ts";
import type { Refusal } from "../../protocol/refusal.ts";

/** All that feature code may touch. With no clock, network or binding in reach, it can be simulated from a seed. */
export interface Context {
  db: DrizzleSqliteDODatabase;
  now: number;
  /** Uniform in [0, 1). */
  random: () => number;
  actor: Actor;
  /** The size of the object's database. */
  storedBytes: () => number;
}

/** A thrown `Refusal` stores nothing. A returned one answers no and keeps what the handler wrote. */
export type Handlers<Store extends StoreName, Ctx> = {
  [Name in NameInStore<Store>]: (ctx: Ctx, input: Input<Name>) => StoredReply<Name> | Refusal;
};

/** Work that falls due with time. `run` is bounded, and leaves `dueAt` later than before. */
export interface Chore<Ctx> {
  dueAt(ctx: Ctx): number | null;
  run(ctx: Ctx): void;
}

/** What makes one kind of object differ from the others. */
export interface Behaviour<Store extends StoreName, Ctx extends Context> {
  handlers: Handlers<Store, Ctx>;
  chores: Chore<Ctx>[];
  extend(ctx: Context): Ctx;
  /** Runs before the handler, in its transaction, and may refuse. */
  admit?(ctx: Ctx, name: NameInStore<Store>): void;
  /** Runs after a handler or chore, in its transaction. */
  settle?(ctx: Ctx): void;
  committed?(ctx: Ctx): void;
  /** Runs once the rows of a backup are in, before anything else does. */
  restored?(ctx: Ctx, halt: Halt): void;
}

export function randomId({ random }: Pick<Context, "random">): string {
  return Array.from({ length: 20 }, () => Math.floor(random() * 36).toString(36)).join("");
}
