import { isDeepStrictEqual } from "node:util";
import type { Input } from "../../../protocol/operations.ts";
import { defaultPolicy, type Policy } from "../../../protocol/policy.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { post } from "../../runtime/outbox.ts";
import { prepared } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { settings } from "./schema.ts";

export const isOpen = ({ db }: BoardContext) => db.select({ id: settings.id }).from(settings).get() !== undefined;

const stored = prepared((db) => db.select().from(settings));

export function readSettings(ctx: BoardContext) {
  const row = stored(ctx).get();
  if (!row) throw refuse("not-found", "This board has been deleted.");
  // A field that a later release adds takes its default on a board stored by an earlier one.
  return { ...row, policy: { ...defaultPolicy, ...row.policy } };
}

export const getPolicy = (ctx: BoardContext): Policy => readSettings(ctx).policy;

export function createSettings(ctx: BoardContext, { slug, name, repository }: Input<"openBoard">): void {
  ctx.db.insert(settings).values({ slug, name, repository, policy: defaultPolicy, createdAt: ctx.now }).run();
}

export function updatePolicy(ctx: BoardContext, { slug: _, ...changes }: Input<"updatePolicy">): Policy {
  const before = getPolicy(ctx);
  const policy = { ...before, ...changes };
  const fields = (Object.keys(changes) as (keyof Policy)[]).filter(
    (field) => !isDeepStrictEqual(policy[field], before[field]),
  );
  ctx.db.update(settings).set({ policy }).run();
  appendEvent(ctx, "board.changed", null, { what: "policy", fields });
  return policy;
}

export function rename(ctx: BoardContext, slug: string, name: string): void {
  ctx.db.update(settings).set({ name }).run();
  post(ctx, "recordBoardName", { slug, name });
  appendEvent(ctx, "board.changed", null, { what: "name" });
}

export function setRepository(ctx: BoardContext, repository: string | null): void {
  ctx.db.update(settings).set({ repository }).run();
  appendEvent(ctx, "board.changed", null, { what: "repository" });
}
