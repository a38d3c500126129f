import type { BoardFigures, Insight } from "../../../protocol/insight.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { dayOf } from "../../../protocol/time.ts";
import type { BoardContext } from "../context.ts";
import { liveRuns } from "../ledger/queries.ts";
import { getPolicy, readSettings } from "../settings/settings.ts";
import { findTicket } from "../tickets/read.ts";
import { costOf, readDays } from "./days.ts";
import { dateOf, type Period, periodOf, summarise } from "./summary.ts";
import { costsBy, countsBy, sumCosts, sumFinished } from "./sums.ts";

export function readFigures(ctx: BoardContext, { firstDay, lastDay }: Period): BoardFigures {
  const { slug: board, name } = readSettings(ctx);
  const days = readDays(ctx, firstDay, lastDay);
  const figures = days.map((each) => each.figures);
  const spending = [
    ...days.map(({ day, figures }) => ({ day, costs: figures.costs })),
    ...liveRuns(ctx)
      .map((run) => ({ day: dayOf(run.startedAt), costs: costOf(run) }))
      .filter(({ day }) => day >= firstDay && day <= lastDay),
  ];
  const lines = spending.flatMap(({ costs }) => costs);
  const tickets = costsBy("ticketId", lines).flatMap(({ ticketId, ...cost }) =>
    ticketId === null ? [] : { board, ticketId, ...cost },
  );
  return {
    byDay: spending.map(({ day, costs }) => ({ date: dateOf(day), ...sumCosts(costs) })),
    byBoard: [{ board, name, billing: getPolicy(ctx).billing, ...sumCosts(lines) }],
    byAgent: costsBy("agent", lines),
    byTicket: tickets
      .slice(0, limits.insightTickets)
      .map((ticket) => ({ ...ticket, title: findTicket(ctx, ticket.ticketId)?.title ?? null })),
    finished: sumFinished(figures.map(({ finished }) => finished)),
    cycleSeconds: figures.flatMap(({ cycleSeconds }) => cycleSeconds),
    failures: countsBy(
      "reason",
      figures.flatMap(({ failures }) => failures),
    ),
    stepIns: countsBy(
      "kind",
      figures.flatMap(({ stepIns }) => stepIns),
    ),
  };
}

export function getBoardInsight(ctx: BoardContext, input: Input<"getBoardInsight">): Insight {
  const period = periodOf(input, ctx.now);
  return summarise(period, [readFigures(ctx, period)]);
}
