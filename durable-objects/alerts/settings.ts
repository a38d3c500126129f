import { type AlertSettingFields, type AlertSettings, defaultAlertSettings } from "../../protocol/alert-rules.ts";
import type { Input } from "../../protocol/operations.ts";
import { refuseField } from "../../protocol/refusal.ts";
import { isoOrNull } from "../../protocol/time.ts";
import type { Context } from "../runtime/context.ts";
import { prepared } from "../runtime/prepared.ts";
import { checkBoard } from "./boards.ts";
import { makePushKeys } from "./channels/push-keys.ts";
import { lastDecided, reconsider } from "./queries.ts";
import { channels, settings } from "./schema.ts";

type Stored = typeof settings.$inferSelect;

const stored = prepared((db) => db.select().from(settings));

export const readStored = (ctx: Context): Partial<Stored> => stored(ctx).get() ?? {};

export function store({ db }: Context, changes: Partial<Stored>): void {
  db.insert(settings)
    .values({ id: 1, ...changes })
    .onConflictDoUpdate({ target: settings.id, set: changes })
    .run();
}

export const readSettings = (ctx: Context): AlertSettingFields => ({
  ...defaultAlertSettings,
  ...readStored(ctx).fields,
});

export function getAlertSettings(ctx: Context): AlertSettings {
  const { deadManUrl, deadManPingedAt = null, deadManError = null } = readStored(ctx);
  const deadMan = deadManUrl && {
    host: new URL(deadManUrl).host,
    lastPingAt: isoOrNull(deadManPingedAt),
    lastError: deadManError,
  };
  return { ...readSettings(ctx), deadMan: deadMan || null };
}

export function updateAlertSettings(
  ctx: Context,
  { deadManUrl, ...changes }: Input<"updateAlertSettings">,
): AlertSettings {
  checkBoard(ctx, "triageBoard", changes.triageBoard);
  const known = new Set(
    ctx.db
      .select({ id: channels.id })
      .from(channels)
      .all()
      .map(({ id }) => id),
  );
  for (const [index, { board, channelIds }] of (changes.routes ?? []).entries()) {
    checkBoard(ctx, `routes[${index}].board`, board);
    const unknown = channelIds.find((id) => !known.has(id));
    if (unknown) throw refuseField(`routes[${index}].channelIds`, `There is no channel ${unknown}`);
  }

  store(ctx, { fields: { ...readStored(ctx).fields, ...changes } });
  if (deadManUrl !== undefined) {
    store(ctx, { deadManUrl, deadManDueAt: deadManUrl ? ctx.now : null, deadManPingedAt: null, deadManError: null });
  }
  if (changes.routes) reconsider(ctx, lastDecided("recorded", "triage", "no-channel"));
  return getAlertSettings(ctx);
}

export function preparePush(ctx: Context) {
  const stored = readStored(ctx).pushKeys;
  const pushKeys = stored ?? makePushKeys(ctx.random);
  if (!stored) store(ctx, { pushKeys });
  return { publicKey: pushKeys.publicKey };
}

export function dropRulesFor(ctx: Context, slug: string): void {
  const { routes, triageBoard } = readSettings(ctx);
  const rules = {
    routes: routes.filter(({ board }) => board !== slug),
    triageBoard: triageBoard === slug ? null : triageBoard,
  };
  store(ctx, { fields: { ...readStored(ctx).fields, ...rules } });
}
