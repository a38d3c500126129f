import type { Board } from "../../protocol/boards.ts";
import type { Input } from "../../protocol/operations.ts";
import { iso } from "../../protocol/time.ts";
import { createDefaultAutomations } from "./automations/set.ts";
import { listProblems } from "./events/problems.ts";
import { markAsImported } from "./imports/state.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { listRunners } from "./ledger/runners.ts";
import { countReadyJobs } from "./ledger/views.ts";
import { loadBoard } from "./ledger/waiting.ts";
import { createSettings, isOpen, readSettings, rename, setRepository } from "./settings/settings.ts";
import { allColumns, createDefaultColumns, showColumn } from "./tickets/columns.ts";
import { allLabels } from "./tickets/labels.ts";
import { allMembers, createDefaultMembers } from "./tickets/members.ts";

export function getBoard(ctx: LedgerContext): Board {
  const { slug, name, repository, createdAt } = readSettings(ctx);
  const { policy, halts, today, running } = loadBoard(ctx);
  return {
    slug,
    name,
    repository,
    createdAt: iso(createdAt),
    columns: allColumns(ctx).map((column) => ({ ...showColumn(column), ticketCount: column.ticketCount })),
    labels: allLabels(ctx),
    members: allMembers(ctx),
    policy,
    halts,
    problems: listProblems(ctx),
    today,
    jobs: { ready: countReadyJobs(ctx), running: running.length },
    runnersOnline: listRunners(ctx).filter(({ state }) => state === "online").length,
  };
}

/** Safe to repeat: the directory records a board last, and may have to try again. */
export function openBoard(ctx: LedgerContext, input: Input<"openBoard">): Board {
  if (!isOpen(ctx)) {
    createSettings(ctx, input);
    createDefaultColumns(ctx);
    createDefaultMembers(ctx);
    createDefaultAutomations(ctx);
    if (input.origin !== undefined) markAsImported(ctx, input.origin);
  }
  return getBoard(ctx);
}

export function updateBoard(ctx: LedgerContext, { slug, name, repository }: Input<"updateBoard">): Board {
  if (name !== undefined) rename(ctx, slug, name);
  if (repository !== undefined) setRepository(ctx, repository);
  return getBoard(ctx);
}
