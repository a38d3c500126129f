import { and, eq } from "drizzle-orm";
import type { InboxItem } from "../../../protocol/inbox.ts";
import { limits } from "../../../protocol/limits.ts";
import { headlineOf, publicationPath } from "../../../protocol/publishing-words.ts";
import { iso } from "../../../protocol/time.ts";
import type { Context } from "../../runtime/context.ts";
import { countRows } from "../../runtime/sql.ts";
import { describeQuestion } from "./moves.ts";
import { inState, needingAnswer, visibleTo } from "./queries.ts";
import { publications } from "./schema.ts";

/** Troubles first, then what has waited longest. One last entry stands for all that are not listed. */
export function publicationsInInbox({ db, actor, now }: Context): InboxItem[] {
  const waiting = and(inState(needingAnswer), visibleTo(actor));
  const listed = db
    .select()
    .from(publications)
    .where(waiting)
    .orderBy(eq(publications.state, "pending"), publications.id)
    .limit(limits.inboxItemsPerKind)
    .all()
    .map(
      (item): InboxItem => ({
        ...{ kind: "publication", publicationId: item.id, state: item.state, board: item.board },
        ...{
          title: describeQuestion(item),
          detail: headlineOf(item),
          since: iso(item.since),
          path: publicationPath(item.id),
        },
      }),
    );

  const more = listed.length < limits.inboxItemsPerKind ? 0 : countRows(db, publications, waiting) - listed.length;
  if (more === 0) return listed;
  const rest = { title: `${more} more in Publishing`, detail: "", since: iso(now), path: "/publishing" };
  return [...listed, { kind: "publication", publicationId: null, state: "pending", board: null, ...rest }];
}
