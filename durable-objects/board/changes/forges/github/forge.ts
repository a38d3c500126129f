import { sql } from "drizzle-orm";
import type { Pull } from "../../../../../protocol/changes.ts";
import { prepared } from "../../../../runtime/prepared.ts";
import type { BoardContext } from "../../../context.ts";
import { updateChange } from "../../queries.ts";
import type { ChangeRow } from "../../schema.ts";
import type { Forge } from "../forge.ts";
import { plainGit } from "../git.ts";
import { connections, pulls } from "./schema.ts";

const storedConnection = prepared((db) => db.select().from(connections));

export const findConnection = (ctx: BoardContext) => storedConnection(ctx).get();

/** What is known of a head that GitHub has said nothing about. */
export function unread({ head, pull }: ChangeRow): Pull {
  const { number = null, url = null } = pull ?? {};
  return { number, url, commit: head, mergeable: null, ci: "pending", ciReport: "", error: null };
}

export function callForVisit({ db, now }: BoardContext, { id }: ChangeRow): void {
  db.insert(pulls)
    .values({ changeId: id, dueAt: now })
    .onConflictDoUpdate({ target: pulls.changeId, set: { dueAt: now, quiet: 0, calls: sql`${pulls.calls} + 1` } })
    .run();
}

/** Each act only calls for a visit, which goes by the state that the change is in by then. */
export const gitHub: Forge = {
  publish: (ctx, change) => callForVisit(ctx, updateChange(ctx, change, { pull: unread(change) })),
  merge: callForVisit,
  close: callForVisit,
  // What was merged before the board was connected has no pull request to revert.
  revert: (ctx, change) => (change.pull?.number ? callForVisit(ctx, change) : plainGit.revert(ctx, change)),
};
