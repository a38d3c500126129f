/**
 * A briefing is due once its person's clock has reached the time on a date that has had none. So an hour that the
 * clock skips or repeats, a late sweep and days of downtime all come to one message on a calendar day.
 */
import { eq } from "drizzle-orm";
import type { DailyBriefing } from "../protocol/briefing.ts";
import type { Input } from "../protocol/operations.ts";
import { refuseField } from "../protocol/refusal.ts";
import { localTime } from "../protocol/time.ts";
import type { Database, DirectoryContext } from "./context.ts";
import { personInQuestion } from "./people.ts";
import { dailyBriefings, people } from "./schema.ts";

type Row = typeof dailyBriefings.$inferSelect;

/** The date whose briefing is due, or null. */
function dueDate({ at, timeZone, lastDate }: Omit<Row, "person" | "channelId">, now: number): string | null {
  const { date, clock } = localTime(now, timeZone);
  return clock >= at && date > (lastDate ?? "") ? date : null;
}

/** Whoever has waited longest comes first. */
export async function dueBriefings(db: Database, now: number) {
  const rows = await db
    .select({ daily: dailyBriefings, person: people })
    .from(dailyBriefings)
    .innerJoin(people, eq(people.name, dailyBriefings.person))
    .orderBy(dailyBriefings.lastDate, dailyBriefings.at);
  return rows.flatMap((row) => {
    const date = dueDate(row.daily, now);
    return date ? { ...row, date } : [];
  });
}

const of = (person: string) => eq(dailyBriefings.person, person);

export const recordBriefing = (db: Database, person: string, lastDate: string) =>
  db.update(dailyBriefings).set({ lastDate }).where(of(person));

const find = ({ db }: DirectoryContext, person: string) => db.select().from(dailyBriefings).where(of(person)).get();

async function show(ctx: DirectoryContext, { lastDate: _, ...daily }: Row): Promise<DailyBriefing> {
  const { items } = await ctx.call("listChannels", {});
  return { ...daily, channelName: items.find(({ id, enabled }) => id === daily.channelId && enabled)?.name ?? null };
}

export async function getDailyBriefing(ctx: DirectoryContext, { person }: Input<"getDailyBriefing">) {
  const row = await find(ctx, await personInQuestion(ctx, person));
  return { daily: row ? await show(ctx, row) : null };
}

export async function setDailyBriefing(ctx: DirectoryContext, input: Input<"setDailyBriefing">) {
  const person = await personInQuestion(ctx, input.person);
  const lastDate = (await find(ctx, person))?.lastDate ?? null;
  // A time that has passed today means tomorrow.
  const row = { ...input, person, lastDate: dueDate({ ...input, lastDate }, ctx.now) ?? lastDate };
  const daily = await show(ctx, row);
  if (daily.channelName === null) throw refuseField("channelId", "Use a channel that exists and is switched on");
  ctx.stage(ctx.db.insert(dailyBriefings).values(row).onConflictDoUpdate({ target: dailyBriefings.person, set: row }));
  return { daily };
}

export async function stopDailyBriefing(ctx: DirectoryContext, { person }: Input<"stopDailyBriefing">) {
  ctx.stage(ctx.db.delete(dailyBriefings).where(of(await personInQuestion(ctx, person))));
  return null;
}
