/** What got done, and what it cost. */

import { dearestFirst, sumCosts } from "../../durable-objects/board/insight/sums.ts";
import type { Cost } from "../../protocol/insight.ts";
import { nameUnknown } from "../../protocol/insight-words.ts";
import { DAY, dayOf, iso } from "../../protocol/time.ts";
import { excerpt, plural } from "../../protocol/words.ts";
import { aboutTicket, type Draft, distance, type Known, priceOn, type SurveyedBoard } from "./draft.ts";

const describeCost = (cost: Cost, ...boards: SurveyedBoard[]) =>
  `${plural(cost.runs, "run")} for ${priceOn(cost.costUsd, ...boards)}${cost.unknownRuns > 0 ? `, with ${nameUnknown(cost)}` : ""}`;

export function* news(known: Known): Generator<Draft> {
  yield* totalOf(known, dayOf(known.now), "Today so far");
  yield* totalOf(known, dayOf(known.now) - 1, "Yesterday");
  for (const board of known.boards) {
    for (const { arrival, isMerged, cost, ...ticket } of board.finished) {
      const price = cost.runs > 0 ? `, after ${describeCost(cost, board)}` : "";
      yield {
        ...{ kind: "finished", ...aboutTicket(board.slug, ticket), occurrence: [ticket.id, arrival.seq] },
        ...{ section: "information", since: arrival.at },
        reason: `${isMerged ? "Merged" : "Finished"} ${distance(known, arrival.at)} ago${price}`,
      };
    }
  }
}

/** A day's final total is news even to someone who dismissed its first hours. */
function* totalOf({ boards }: Known, day: number, when: string): Generator<Draft> {
  const shares = dearestFirst(
    boards.flatMap((board) => board.days.filter((each) => each.day === day).map((each) => ({ ...each, board }))),
  );
  if (shares.length === 0) return;
  const finished = shares.reduce((sum, share) => sum + share.finished, 0);
  yield {
    ...{
      kind: "day",
      board: null,
      occurrence: [day, when],
      section: "information",
      since: iso(day * DAY),
      path: "/insight",
    },
    title: `${when} (UTC): ${describeCost(sumCosts(shares), ...shares.map(({ board }) => board))}`,
    reason: `${plural(finished, "ticket")} finished`,
    detail: excerpt(shares.map(({ board, costUsd }) => `${board.name} ${priceOn(costUsd, board)}`).join(" · ")),
  };
}
