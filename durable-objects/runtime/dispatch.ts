import { callDirectory } from "../../directory/call.ts";
import { type Actor, signalbox } from "../../protocol/actors.ts";
import type { Idempotency } from "../../protocol/calls.ts";
import {
  type Caller,
  type NameInStore,
  type OperationName,
  operations,
  type StoredReply,
} from "../../protocol/operations.ts";
import { type Result, unwrap } from "../../protocol/refusal.ts";
import { adminSecret, type Bindings } from "./bindings.ts";

/** How any object looks from outside. Objects know each other only by this, and by the operations. */
export interface Reachable extends Fetcher {
  call(name: OperationName, input: object, actor: Actor, idempotency?: Idempotency): Promise<Result<unknown>>;
  sweep(): Promise<Sweep>;
  erase(): Promise<void>;
}

export interface Sweep {
  /** How long its alarm had been overdue when the sweep came. */
  overdueMs: number;
}

const reach = (namespace: DurableObjectNamespace, name: string) => namespace.getByName(name) as Fetcher as Reachable;
export const reachBoard = (env: Bindings, slug: string) => reach(env.BOARD, slug);
export const reachWorkspace = (env: Bindings) => reach(env.WORKSPACE, "workspace");

/** Carries an operation to the store that holds it. The input has been validated, and the actor's role checked. */
export function dispatch(
  env: Bindings,
  name: OperationName,
  input: object,
  actor: Actor,
  idempotency?: Idempotency,
): Promise<Result<unknown>> {
  switch (operations[name].store) {
    case "board":
      return reachBoard(env, (input as { slug: string }).slug).call(name, input, actor, idempotency);
    case "workspace":
      return reachWorkspace(env).call(name, input, actor, idempotency);
    case "directory": {
      const surroundings = {
        database: env.DB,
        secret: adminSecret(env),
        call: callerFor(env, signalbox),
        eraseBoard: (slug: string) => reachBoard(env, slug).erase(),
      };
      return callDirectory(surroundings, { name: name as NameInStore<"directory">, input, actor, idempotency });
    }
  }
}

export function callerFor(env: Bindings, actor: Actor): Caller {
  return async (name, input) => unwrap(await dispatch(env, name, input, actor)) as StoredReply<typeof name>;
}
