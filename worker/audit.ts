import { newId } from "../directory/context.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor } from "../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../protocol/actors.ts";
import { auditEntry } from "../protocol/calls.ts";
import type { OperationName } from "../protocol/operations.ts";

/** For an operation that the Worker answers itself, and that no store's call therefore records. */
export const audit = (env: Bindings, actor: Actor, name: OperationName, input: object) =>
  callerFor(env, actor)("recordAudit", auditEntry(newId(), Date.now(), actor, name, input));
