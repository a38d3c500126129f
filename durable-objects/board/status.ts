import type { ColumnRole } from "../../protocol/boards.ts";
import type { Reply } from "../../protocol/operations.ts";
import { readBacklog } from "../runtime/outbox.ts";
import { countPending } from "./approvals/views.ts";
import { readInbox } from "./inbox.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { listRunners } from "./ledger/runners.ts";
import { countReadyJobs } from "./ledger/views.ts";
import { loadBoard } from "./ledger/waiting.ts";
import { allColumns } from "./tickets/columns.ts";

export function inspectBoard(ctx: LedgerContext): Reply<"inspectBoard"> {
  const { policy, halts, today, running } = loadBoard(ctx);
  const columns = allColumns(ctx);
  const countIn = (role: ColumnRole) => columns.find((column) => column.role === role)?.ticketCount ?? 0;

  const work = {
    halts,
    today,
    jobs: { ready: countReadyJobs(ctx), running: running.length },
    dailyBudgetUsd: policy.dailyBudgetUsd,
    billing: policy.billing,
    runners: listRunners(ctx),
    approvals: countPending(ctx),
    tickets: columns.reduce((sum, { ticketCount }) => sum + ticketCount, 0),
    todo: countIn("todo"),
    inProgress: countIn("in-progress"),
    blocked: countIn("blocked"),
    inReview: countIn("review"),
    done: countIn("done"),
  };
  return { status: { work, inbox: readInbox(ctx) }, backlog: readBacklog(ctx) };
}
