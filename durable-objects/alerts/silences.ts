import { eq, gt, lte } from "drizzle-orm";
import type { Silence } from "../../protocol/alert-rules.ts";
import { authorOf } from "../../protocol/calls.ts";
import { limits } from "../../protocol/limits.ts";
import type { Input } from "../../protocol/operations.ts";
import { wholePage } from "../../protocol/paging.ts";
import { refuse, refuseField } from "../../protocol/refusal.ts";
import { iso } from "../../protocol/time.ts";
import type { Context } from "../runtime/context.ts";
import { checkBoard } from "./boards.ts";
import { lastDecided, reconsider } from "./queries.ts";
import { type AlertRow, type SilenceRow, silences } from "./schema.ts";

const show = (row: SilenceRow): Silence => ({ ...row, startsAt: iso(row.startsAt), endsAt: iso(row.endsAt) });

const unended = ({ db, now }: Context) => db.select().from(silences).where(gt(silences.endsAt, now)).all();

export function silenceOver(ctx: Context, alert: AlertRow): SilenceRow | undefined {
  const words = `${alert.title}\n${alert.key}`.toLowerCase();
  return unended(ctx).find(
    ({ board, severity, text, startsAt }) =>
      startsAt <= ctx.now &&
      (board === null || board === alert.board) &&
      (severity === null || severity === alert.severity) &&
      (text === null || words.includes(text.toLowerCase())),
  );
}

export const listSilences = (ctx: Context) => wholePage(unended(ctx).map(show));

export function createSilence(ctx: Context, input: Input<"createSilence">): Silence {
  const startsAt = input.startsAt ? Date.parse(input.startsAt) : ctx.now;
  const endsAt = Date.parse(input.endsAt);
  checkBoard(ctx, "board", input.board);
  if (endsAt <= Math.max(startsAt, ctx.now)) throw refuseField("endsAt", "Must be in the future, and after the start");
  if (unended(ctx).length >= limits.silences) {
    throw refuse("conflict", `There are already ${limits.silences} silences. End one first.`);
  }

  ctx.db.delete(silences).where(lte(silences.endsAt, ctx.now)).run();
  const silence = { ...input, startsAt, endsAt, createdBy: authorOf(ctx.actor) };
  return show(ctx.db.insert(silences).values(silence).returning().get());
}

export function deleteSilence(ctx: Context, { id }: Input<"deleteSilence">): null {
  const [deleted] = ctx.db.delete(silences).where(eq(silences.id, id)).returning().all();
  if (!deleted) throw refuse("not-found", `There is no silence ${id}.`);
  reconsider(ctx, lastDecided("silenced"));
  return null;
}
