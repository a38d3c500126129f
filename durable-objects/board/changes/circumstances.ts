import { isNotNull } from "drizzle-orm";
import { REVIEWER } from "../../../protocol/agent-names.ts";
import type { BoardContext } from "../context.ts";
import { listHalts, stops } from "../ledger/halts.ts";
import { openJobsOn } from "../ledger/queries.ts";
import { dailyTally, readTally } from "../ledger/tallies.ts";
import { lessonsPromotedBy } from "../lessons/queries.ts";
import { getPolicy } from "../settings/settings.ts";
import { isAgent } from "../tickets/members.ts";
import type { Circumstances } from "./gate.ts";
import { aboutOf, changesWhere } from "./queries.ts";
import { type ChangeRow, changes } from "./schema.ts";

export function circumstancesOf(ctx: BoardContext, change: ChangeRow): Circumstances {
  const { ticketId } = change;
  // Whether a revert has helped is worth waiting for, unless a person says otherwise.
  const watched = changesWhere(ctx, isNotNull(changes.dueAt)).find(
    ({ watch }) => watch?.outcome === null && (watch.of === "merge" || !change.request),
  );
  return {
    policy: getPolicy(ctx),
    halt: listHalts(ctx).find((halt) => stops(halt, { ticketId, agent: null, isRepair: false })),
    mergesToday: readTally(ctx, dailyTally("merges", ctx.now)).count,
    busyWithJob: openJobsOn(ctx, ticketId).find((job) => !aboutOf(job))?.id,
    watchedTicketId: watched?.ticketId,
    isPromotion: lessonsPromotedBy(ctx, ticketId).length > 0,
    noReviewer: whyNoReviewer(ctx, change),
  };
}

function whyNoReviewer(ctx: BoardContext, { authors }: ChangeRow): string | null {
  if (authors.includes(REVIEWER)) return `The ${REVIEWER} wrote part of this change, and so cannot judge it`;
  return isAgent(ctx, REVIEWER) ? null : `The board has no agent called ${REVIEWER}`;
}
