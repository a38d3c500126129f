import { callDirectory } from "../../directory/call.ts";
import { type Actor, signalbox } from "../../protocol/actors.ts";
import type { Rows } from "../../protocol/backups.ts";
import type { Idempotency } from "../../protocol/calls.ts";
import type { Caller, Input, NameInStore, OperationName, Reply, StoredReply } from "../../protocol/operations.ts";
import type { Halt } from "../../protocol/policy.ts";
import { type Result, unwrap } from "../../protocol/refusal.ts";
import { addressesOfBoard, addressOf } from "./address.ts";
import { adminSecret, type Bindings } from "./bindings.ts";

/** How any object looks from outside. Objects know each other only by this, and by the operations. */
export interface Reachable extends Fetcher {
  call(name: OperationName, input: object, actor: Actor, idempotency?: Idempotency): Promise<Result<unknown>>;
  sweep(): Promise<Sweep>;
  sweepGroup(addresses: string[]): Promise<Input<"hearOfSweep">>;
  settleDeadLetters(action: "retry" | "discard"): Promise<void>;
  erase(): Promise<void>;
  countMigrations(): Promise<number>;
  dump(cursor?: string): Promise<Result<Reply<"readBackupPage">>>;
  startRestore(migrations: number): Promise<void>;
  load(tables: Rows[]): Promise<Result<null>>;
  finishRestore(halt: Halt): Promise<void>;
}

export interface Sweep {
  /** How long its alarm had been overdue when the sweep came. */
  overdueMs: number;
  deadLetters: number;
}

export function reach(env: Bindings, address: string): Reachable {
  const [store = "", slug] = address.split("/");
  const namespace = { board: env.BOARD, monitors: env.MONITORS, alerts: env.ALERTS, workspace: env.WORKSPACE }[store];
  if (!namespace) throw new Error(`No object has the address ${address}`);
  return namespace.getByName(slug ?? store) as Fetcher as Reachable;
}

/** Carries an operation to the store that holds it. The input has been validated, and the actor's role checked. */
export function dispatch(
  env: Bindings,
  name: OperationName,
  input: object,
  actor: Actor,
  idempotency?: Idempotency,
): Promise<Result<unknown>> {
  const address = addressOf(name, input);
  if (address !== "directory") return reach(env, address).call(name, input, actor, idempotency);

  const surroundings = {
    database: env.DB,
    secret: adminSecret(env),
    call: callerFor(env, signalbox),
    async eraseBoard(slug: string) {
      await Promise.all(addressesOfBoard(slug).map((each) => reach(env, each).erase()));
    },
  };
  return callDirectory(surroundings, { name: name as NameInStore<"directory">, input, actor, idempotency });
}

export function callerFor(env: Bindings, actor: Actor): Caller {
  return async (name, input) => unwrap(await dispatch(env, name, input, actor)) as StoredReply<typeof name>;
}
