/** Looks at each preview, less and less often, until it serves its commit, its change has ended or a day has passed. */

import { eq } from "drizzle-orm";
import { limits } from "../../../../protocol/limits.ts";
import { MINUTE, SECOND } from "../../../../protocol/time.ts";
import { readUpTo } from "../../../runtime/body.ts";
import type { Errand } from "../../../runtime/errands.ts";
import { prepared } from "../../../runtime/prepared.ts";
import { showsCommit } from "../../../runtime/revision.ts";
import { timeLimit } from "../../../runtime/time-limit.ts";
import { appendEvent } from "../../events/events.ts";
import type { LedgerContext } from "../../ledger/context.ts";
import { isUnmerged, requireChange, updateChange } from "../queries.ts";
import { stopLooking } from "./previews.ts";
import { type Look, looks } from "./schema.ts";

const AT_ONCE = 4;
const LOOK_SECONDS = 15;
const MAX_DELAY_MS = 2 * MINUTE;

const soonestLooks = prepared((db) => db.select().from(looks).orderBy(looks.dueAt).limit(AT_ONCE));

export function previewErrands(ctx: LedgerContext): Errand<LedgerContext>[] {
  const soonest = soonestLooks(ctx).all();
  return soonest.map((look) => ({
    key: `preview:${look.id}`,
    dueAt: look.dueAt,
    async run() {
      const isReady = await servesCommit(look);
      return (ctx) => record(ctx, look, isReady);
    },
  }));
}

async function servesCommit({ url, commit }: Look): Promise<boolean> {
  using limit = timeLimit(LOOK_SECONDS);
  try {
    const request = {
      headers: { "User-Agent": "Signalbox-Preview/1" },
      cache: "no-store",
      signal: limit.signal,
    } as const;
    const { ok, headers, body } = await fetch(url, request);
    const { text } = await readUpTo(body, limits.probeBodyBytes);
    // An error page may repeat an address that has the commit in it.
    return ok && showsCommit({ headers, text }, commit);
  } catch {
    // Until its first deploy, a preview's host often does not exist.
    return false;
  }
}

function record(ctx: LedgerContext, { id, changeId, url, commit, tries, endsAt }: Look, isReady: boolean): void {
  const dueAt = ctx.now + Math.min(SECOND * 2 ** tries, MAX_DELAY_MS);
  const isWanted = ctx.db
    .update(looks)
    .set({ tries: tries + 1, dueAt })
    .where(eq(looks.id, id))
    .returning()
    .get();
  if (!isWanted) return;

  const change = requireChange(ctx, changeId);
  if (isReady || dueAt > endsAt || !isUnmerged(change)) stopLooking(ctx, change);
  if (!isReady) return;
  updateChange(ctx, change, { preview: { commit, url, isReady } });
  appendEvent(ctx, "change.updated", change.ticketId, { changeId });
}
