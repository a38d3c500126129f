import { eq, ne } from "drizzle-orm";
import { hash } from "../../../directory/secrets.ts";
import type { EmailSettings } from "../../../protocol/email.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { iso } from "../../../protocol/time.ts";
import { type Context, randomId } from "../../runtime/context.ts";
import { countRows } from "../../runtime/sql.ts";
import { readTraffic } from "../messages/traffic.ts";
import { emailKeys, emailSettings } from "./schema.ts";

const untouched: EmailSettings = { trustCloudflare: false, relay: null, acknowledge: true };

const readRow = ({ db }: Context) => db.select().from(emailSettings).get() ?? { settings: untouched, origin: "" };

function saveSettings(ctx: Context, changes: Partial<EmailSettings>): void {
  const row = { id: 1, settings: { ...readRow(ctx).settings, ...changes }, origin: ctx.actor.origin ?? "" };
  ctx.db.insert(emailSettings).values(row).onConflictDoUpdate({ target: emailSettings.id, set: row }).run();
}

function getEmail(ctx: Context) {
  const rows = ctx.db.select().from(emailKeys).orderBy(emailKeys.sender).all();
  const keys = rows.map(({ sender, createdAt }) => ({ sender, createdAt: iso(createdAt) }));
  return { ...readRow(ctx).settings, keys, traffic: readTraffic(ctx, "email") };
}

export const emailHandlers = {
  getEmail,

  updateEmail(ctx: Context, changes: Input<"updateEmail">) {
    saveSettings(ctx, changes);
    return getEmail(ctx);
  },

  putEmailKey(ctx: Context, { sender }: Input<"putEmailKey">) {
    if (countRows(ctx.db, emailKeys, ne(emailKeys.sender, sender)) >= limits.emailKeys) {
      throw refuse("conflict", `${limits.emailKeys} senders have a key already. Revoke one first.`);
    }
    const key = `sbk-${randomId(ctx)}`;
    const row = { sender, hash: hash(key), createdAt: ctx.now };
    ctx.db.insert(emailKeys).values(row).onConflictDoUpdate({ target: emailKeys.sender, set: row }).run();
    // A key may be all the setting up there is, and its acknowledgements need the origin.
    saveSettings(ctx, {});
    return { sender, key };
  },

  revokeEmailKey({ db }: Context, { sender }: Input<"revokeEmailKey">) {
    const revoked = db.delete(emailKeys).where(eq(emailKeys.sender, sender)).returning().get();
    if (!revoked) throw refuse("not-found", `${sender} has no key.`);
    return null;
  },

  checkEmailKeys(ctx: Context, { sender, keys }: Input<"checkEmailKeys">) {
    const theirs = ctx.db.select().from(emailKeys).where(eq(emailKeys.sender, sender)).get();
    const { settings, origin } = readRow(ctx);
    return { ...settings, origin, hasKey: keys.some((key) => hash(key) === theirs?.hash) };
  },
};
