import { hasBoard, noSuchBoard } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import { hash } from "../directory/secrets.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor, dispatch } from "../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../protocol/actors.ts";
import { limits } from "../protocol/limits.ts";
import { operations, type RoutedName } from "../protocol/operations.ts";
import { refuseField, unwrap } from "../protocol/refusal.ts";
import { validate } from "../protocol/validate.ts";
import { authorize } from "./auth/authorize.ts";
import { asGuest } from "./auth/guests.ts";
import { forgetTokens } from "./auth/recent-tokens.ts";
import { answerInWorker, type InWorker } from "./everywhere.ts";

/** Spares a D1 read per request. It can only be wrong about a deleted board, whose store then answers 404 itself. */
const knownBoards = new Set<string>();

/** Merely addressing an object creates it, so a mistyped slug must not get that far. */
export async function requireBoard(env: Bindings, slug: string): Promise<void> {
  if (knownBoards.has(slug)) return;
  if (!(await hasBoard(openDatabase(env.DB), slug))) throw noSuchBoard(slug);
  knownBoards.add(slug);
}

/** The one way in for a request, whether it came by HTTP or by MCP. */
export async function perform(env: Bindings, asker: Actor, name: RoutedName, fields: object, idempotencyKey?: string) {
  const operation = operations[name];
  const isOnBoard = operation.route?.path.includes("{slug}");
  const slug = isOnBoard && "slug" in fields ? String(fields.slug).toLowerCase() : undefined;
  const isGuest = asker.run && slug !== undefined && slug !== asker.board;
  const actor = isGuest ? await asGuest(env, asker, name, slug) : asker;
  authorize(actor, operation, slug);

  const input = validate(operation.input, fields);
  if (isOnBoard) await requireBoard(env, String(input.slug));
  if (operation.store === "everywhere") return answerInWorker(env, actor, name as InWorker, input);

  const admitted = actor.run && operation.store !== "board" ? await underLease(env, actor) : actor;
  const idempotency = idempotencyKey === undefined ? undefined : toIdempotency(actor, name, input, idempotencyKey);
  const result = await dispatch(env, name, input, admitted, idempotency);
  if (operation.store === "directory" && operation.audited) forgetTokens();
  return unwrap(result);
}

/** Only an agent's own board can tell whether its lease is live, and who it is. */
async function underLease(env: Bindings, agent: Actor): Promise<Actor> {
  const { name, job } = await callerFor(env, agent)("checkLease", { slug: agent.board ?? "" });
  return { ...agent, name, job };
}

function toIdempotency(actor: Actor, name: RoutedName, input: Record<string, unknown>, key: string) {
  if (key === "" || key.length > limits.idempotencyKeyChars) {
    throw refuseField("Idempotency-Key", `Use 1 to ${limits.idempotencyKeyChars} characters`);
  }
  const path = operations[name].route?.path.replace(/\{(\w+)\}/g, (_, field: string) => String(input[field]));
  const sent = JSON.stringify(input, (_, value: unknown) => (value instanceof Uint8Array ? hash(value) : value));
  return { key: hash(JSON.stringify([actor.credentialId, path, key])), digest: hash(sent) };
}
