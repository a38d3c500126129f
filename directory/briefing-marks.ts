import { and, desc, eq, gt, inArray, isNull, or, sql } from "drizzle-orm";
import { type Actor, OWNER } from "../protocol/actors.ts";
import type { Mark } from "../protocol/briefing.ts";
import { limits } from "../protocol/limits.ts";
import type { Input } from "../protocol/operations.ts";
import { refuse, refuseField } from "../protocol/refusal.ts";
import { DAY, isoOrNull, SECOND } from "../protocol/time.ts";
import type { Database, DirectoryContext } from "./context.ts";
import { managesPeople } from "./people.ts";
import { briefingMarks as marks } from "./schema.ts";

/** An admin's token, which is nobody, stands in for the owner. Other tokens have no marks. */
const markerOf = (actor: Actor) => actor.person ?? (managesPeople(actor) ? OWNER : undefined);

function requireMarker(actor: Actor): string {
  const person = markerOf(actor);
  if (!person) throw refuse("forbidden", "Marks belong to a person, and a token is nobody. Run `signalbox login`.");
  return person;
}

/** As one parameter, since D1 binds no more than 100. */
const each = (ids: string[]) => sql`json_each(${JSON.stringify(ids)})`;

const marksOn = (person: string, ids: string[]) =>
  and(eq(marks.person, person), inArray(marks.itemId, sql`(select value from ${each(ids)})`));

export async function readMarks(db: Database, actor: Actor, ids: string[], now: number): Promise<Map<string, Mark>> {
  const person = markerOf(actor);
  if (!person) return new Map();
  const holds = or(isNull(marks.until), gt(marks.until, now));
  const rows = await db
    .select()
    .from(marks)
    .where(and(marksOn(person, ids), holds));
  return new Map(rows.map(({ itemId, state, until }) => [itemId, { state, until: isoOrNull(until) }]));
}

export async function markBriefingItems(ctx: DirectoryContext, { ids, state, seconds }: Input<"markBriefingItems">) {
  const { db, now } = ctx;
  const person = requireMarker(ctx.actor);
  if (seconds !== undefined && state !== "snoozed") throw refuseField("seconds", "Only a snooze has a length");
  const until = state === "snoozed" ? now + (seconds ?? DAY / SECOND) * SECOND : null;

  const own = db.select({ rowid: sql`rowid` }).from(marks).where(eq(marks.person, person));
  const beyondTheLimit = own.orderBy(desc(marks.markedAt)).limit(limits.briefingMarks).offset(limits.briefingMarks);
  ctx.stage(
    db.delete(marks).where(marksOn(person, ids)),
    db.insert(marks).select(sql`select distinct ${person}, value, ${state}, ${until}, ${now} from ${each(ids)}`),
    db.delete(marks).where(inArray(sql`rowid`, beyondTheLimit)),
  );
  return { state, until: isoOrNull(until) };
}

export async function unmarkBriefingItems(ctx: DirectoryContext, { ids }: Input<"unmarkBriefingItems">) {
  ctx.stage(ctx.db.delete(marks).where(marksOn(requireMarker(ctx.actor), ids)));
  return null;
}
