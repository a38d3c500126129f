/** The rows that say which issues a board follows, and when to look at them. */

import { eq, isNotNull, sql } from "drizzle-orm";
import type { Actor } from "../../../protocol/actors.ts";
import { iso } from "../../../protocol/time.ts";
import { prepared } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import { type Link, links, type Tracker, trackers } from "./schema.ts";

const storedTracker = prepared((db) => db.select().from(trackers));

export const findTracker = (ctx: BoardContext) => storedTracker(ctx).get();

export function enabledTracker(ctx: BoardContext): Tracker | undefined {
  const tracker = findTracker(ctx);
  return tracker?.enabled ? tracker : undefined;
}

export const findLink = ({ db }: BoardContext, number: number) =>
  db.select().from(links).where(eq(links.number, number)).get();

export const linkOf = ({ db }: BoardContext, ticketId: number | null) =>
  ticketId === null ? undefined : db.select().from(links).where(eq(links.ticketId, ticketId)).get();

/** The ticket's issue, if comments flow between the two. */
export function activeLinkOf(ctx: BoardContext, ticketId: number | null): Link | undefined {
  const link = enabledTracker(ctx) && linkOf(ctx, ticketId);
  return link?.labelledAt ? link : undefined;
}

export const updateLink = ({ db }: BoardContext, number: number, fields: Partial<Link>) =>
  db.update(links).set(fields).where(eq(links.number, number)).returning().get();

export const isFailing = isNotNull(links.error);

export function callForVisit({ db, now }: BoardContext, number: number): void {
  db.update(links)
    .set({ dueAt: now, calls: sql`${links.calls} + 1` })
    .where(eq(links.number, number))
    .run();
}

/** Writes nothing on a board that follows no issues. */
export function callForPoll({ db, now }: BoardContext): void {
  db.update(trackers)
    .set({ dueAt: now, calls: sql`${trackers.calls} + 1` })
    .where(eq(trackers.enabled, true))
    .run();
}

export function noteTraffic({ db, now }: BoardContext, which: "lastDelivery" | "lastError", what: string): void {
  db.update(trackers)
    .set({ [which]: { at: iso(now), what } })
    .run();
}

/** Marks what came from the issue, which must not go back to it. */
export const FROM_GITHUB = "github-issue";

/** An allowed person acts as an editor would, under a name that no person of the workspace can have. */
export function asPerson<Ctx extends BoardContext>(ctx: Ctx, login: string): Ctx {
  const actor: Actor = { kind: "person", name: `${login} (GitHub)`, role: "editor", credentialId: FROM_GITHUB };
  return { ...ctx, actor, lineage: { depth: 0, byPerson: true } };
}
