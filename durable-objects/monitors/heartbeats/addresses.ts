/** A ping names no board, so the directory is told which board each uuid and ping key belongs to. */

import { sql } from "drizzle-orm";
import { hash } from "../../../directory/secrets.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { type Context, randomId } from "../../runtime/context.ts";
import { post } from "../../runtime/outbox.ts";
import { given, prepared } from "../../runtime/prepared.ts";
import { findMonitors, isHeartbeat, readBoard } from "../queries.ts";
import { board, monitors } from "../schema.ts";

export function listAddress(ctx: Context, address: string, isListed: boolean): void {
  post(ctx, "recordPingAddress", { slug: readBoard(ctx).slug, hash: hash(address), isListed });
}

export function listPingHashes(ctx: Context): string[] {
  const { pingKey } = readBoard(ctx);
  const uuids = findMonitors(ctx)
    .filter(isHeartbeat)
    .map(({ watch }) => watch.uuid);
  return [...uuids, ...(pingKey ? [pingKey] : [])].map((address) => hash(address));
}

const withField = prepared((db) =>
  db
    .select()
    .from(monitors)
    .where(sql`${monitors.watch} ->> ${given("field")} = ${given("value")}`)
    .orderBy(monitors.id)
    .limit(1),
);

export const findHeartbeat = (ctx: Context, field: "uuid" | "pingSlug", value: string) =>
  withField(ctx).all({ field, value }).find(isHeartbeat);

export function randomUuid({ random }: Context): string {
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => Math.floor(random() * 16).toString(16));
}

export const pingUrlOf = ({ actor }: Context, address: string) => `${actor.origin ?? ""}/ping/${address}`;

export function setPingKey(ctx: Context, input: Input<"setPingKey">): Reply<"setPingKey"> {
  const { pingKey = (randomId(ctx) + randomId(ctx)).slice(0, 22) } = input;
  const old = readBoard(ctx).pingKey;
  if (old) listAddress(ctx, old, false);
  listAddress(ctx, pingKey, true);
  ctx.db.update(board).set({ pingKey }).run();
  return { pingKey, url: pingUrlOf(ctx, pingKey) };
}

export function preparePingKey(ctx: Context, input: Input<"preparePingKey">): Reply<"preparePingKey"> {
  const { pingKey } = readBoard(ctx);
  return pingKey ? { pingKey, url: pingUrlOf(ctx, pingKey) } : setPingKey(ctx, input);
}
