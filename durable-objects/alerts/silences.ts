import { eq, gt, lte } from "drizzle-orm";
import { maySee, requireAccess } from "../../protocol/actors.ts";
import type { Silence } from "../../protocol/alert-rules.ts";
import { authorOf } from "../../protocol/calls.ts";
import { limits } from "../../protocol/limits.ts";
import type { Input } from "../../protocol/operations.ts";
import { type ShortPaging, shortPage } from "../../protocol/paging.ts";
import { refuse, refuseField } from "../../protocol/refusal.ts";
import { covers } from "../../protocol/routing.ts";
import { earliest, iso } from "../../protocol/time.ts";
import type { Context } from "../runtime/context.ts";
import { given, prepared } from "../runtime/prepared.ts";
import { checkBoard } from "./boards.ts";
import { lastDecided, openAlerts, reconsider } from "./queries.ts";
import { type AlertRow, alerts, type SilenceRow, silences } from "./schema.ts";

const show = (row: SilenceRow): Silence => ({ ...row, startsAt: iso(row.startsAt), endsAt: iso(row.endsAt) });

const endingAfter = prepared((db) =>
  db
    .select()
    .from(silences)
    .where(gt(silences.endsAt, given("now"))),
);

const unended = (ctx: Context) => endingAfter(ctx).all({ now: ctx.now });

const matches = (silence: SilenceRow, alert: AlertRow) =>
  covers(silence, alert) && `${alert.title}\n${alert.key}`.toLowerCase().includes(silence.text?.toLowerCase() ?? "");

/** The silence that holds for an alert now, and when the next one begins. */
export function silenceOver(ctx: Context, alert: AlertRow) {
  const matching = unended(ctx).filter((silence) => matches(silence, alert));
  return {
    silence: matching.find(({ startsAt }) => startsAt <= ctx.now),
    nextSilenceAt: earliest(matching.map(({ startsAt }) => startsAt).filter((at) => at > ctx.now)),
  };
}

export const listSilences = (ctx: Context, input: ShortPaging) =>
  shortPage(
    unended(ctx)
      .filter(({ board }) => maySee(ctx.actor, board))
      .map(show),
    input,
  );

export function createSilence(ctx: Context, input: Input<"createSilence">): Silence {
  const startsAt = input.startsAt ? Date.parse(input.startsAt) : ctx.now;
  const endsAt = Date.parse(input.endsAt);
  requireAccess(ctx.actor, input.board ?? null);
  checkBoard(ctx, "board", input.board);
  if (endsAt <= Math.max(startsAt, ctx.now)) throw refuseField("endsAt", "Must be in the future, and after the start");
  if (unended(ctx).length >= limits.silences) {
    throw refuse("conflict", `There are already ${limits.silences} silences. End one first.`);
  }

  ctx.db.delete(silences).where(lte(silences.endsAt, ctx.now)).run();
  const fields = { ...input, startsAt, endsAt, createdBy: authorOf(ctx.actor) };
  const silence = ctx.db.insert(silences).values(fields).returning().get();
  for (const alert of openAlerts(ctx)) if (matches(silence, alert)) reconsider(ctx, eq(alerts.id, alert.id));
  return show(silence);
}

export function deleteSilence(ctx: Context, { id }: Input<"deleteSilence">): null {
  const [deleted] = ctx.db.delete(silences).where(eq(silences.id, id)).returning().all();
  if (!deleted || !maySee(ctx.actor, deleted.board)) throw refuse("not-found", `There is no silence ${id}.`);
  reconsider(ctx, lastDecided("silenced"));
  return null;
}
