import { desc, eq } from "drizzle-orm";
import type { Reply } from "../../protocol/operations.ts";
import { readBacklog } from "../runtime/outbox.ts";
import { countPending } from "./approvals/views.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { listRunners } from "./ledger/runners.ts";
import { countReadyJobs } from "./ledger/views.ts";
import { loadBoard } from "./ledger/waiting.ts";
import { columnWithRole } from "./tickets/columns.ts";
import { tickets } from "./tickets/schema.ts";

const NAMED_PER_COLUMN = 5;

export function inspectBoard(ctx: LedgerContext): Reply<"inspectBoard"> {
  const { policy, halts, today, running } = loadBoard(ctx);
  const columns = { blocked: columnWithRole(ctx, "blocked"), review: columnWithRole(ctx, "review") };
  const needsYou = (["blocked", "review"] as const).flatMap((why) => {
    const inColumn = ctx.db
      .select({ id: tickets.id, title: tickets.title })
      .from(tickets)
      .where(eq(tickets.columnId, columns[why].id));
    return inColumn
      .orderBy(desc(tickets.position))
      .limit(NAMED_PER_COLUMN)
      .all()
      .map((ticket) => ({ ...ticket, why }));
  });

  const status = {
    halts,
    today,
    jobs: { ready: countReadyJobs(ctx), running: running.length },
    dailyBudgetUsd: policy.dailyBudgetUsd,
    billing: policy.billing,
    runners: listRunners(ctx),
    approvals: countPending(ctx),
    blocked: columns.blocked.ticketCount,
    inReview: columns.review.ticketCount,
    needsYou,
  };
  return { status, backlog: readBacklog(ctx) };
}
