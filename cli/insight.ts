import { styleText } from "node:util";
import type { Cost, Insight } from "../protocol/insight.ts";
import { chargedUsd, nameAgent, nameFailure, nameStepIn, nameTicket, nameUnknown } from "../protocol/insight-words.ts";
import { SECOND } from "../protocol/time.ts";
import { dollars, percent, plural, roughDuration, shorten } from "../protocol/words.ts";
import { apiAt, type Place } from "./credentials.ts";
import { show } from "./output.ts";
import { alignRows, type Cell } from "./table.ts";

const NAME_CHARS = 50;

export async function insight({ days, until, ...place }: Place & { days?: number; until?: string }): Promise<void> {
  const api = apiAt(place);
  const slug = place.board;
  const found = await (slug ? api.getBoardInsight({ slug, days, until }) : api.getInsight({ days, until }));
  show(found, describe(found));
  if (found.unreachable.length > 0) process.exitCode = 1;
}

const isUsed = (cost: Cost) => cost.runs > 0 || chargedUsd(cost) > 0;

const costRow = (name: string, cost: Cost): Cell[] => [
  shorten(name, NAME_CHARS),
  dollars(cost.costUsd),
  plural(cost.runs, "run"),
  {
    text: cost.unknownRuns > 0 ? `+ ${dollars(cost.reservedUsd)} reserved for ${nameUnknown(cost)}` : "",
    colour: "yellow",
  },
];

function describe(found: Insight): string {
  const { total, byDay, byBoard, byAgent, byTicket, otherTickets, failures, stepIns, unreachable } = found;
  const isMany = byBoard.length > 1;
  const sections: Record<string, Cell[][]> = {
    [`From ${found.from} to ${found.until}, UTC`]: [costRow("Cost", total)],
    "By day": byDay.filter(isUsed).map((each) => costRow(each.date, each)),
    "By board": byBoard
      .filter(isUsed)
      .map((each) => costRow(`${each.board}${each.billing === "subscription" ? " (API equivalent)" : ""}`, each)),
    "By agent": byAgent.map((each) => costRow(nameAgent(each.agent), each)),
    "By ticket": [
      ...byTicket.map((each) => costRow(nameTicket(each, isMany), each)),
      ...(isUsed(otherTickets) ? [costRow("All other work", otherTickets)] : []),
    ],
    Finished: describeFinished(found),
    "Why work fell short": failures.map(({ reason, count }) => [count, nameFailure(reason)]),
    "How a person stepped in": stepIns.map(({ kind, count }) => [count, nameStepIn(kind)]),
    "Did not answer, and missing above": unreachable.map((slug) => [{ text: slug, colour: "red" }]),
  };
  return Object.entries(sections)
    .filter(([, rows]) => rows.length > 0)
    .map(([heading, rows]) => [styleText("bold", heading), ...alignRows(rows)].join("\n  "))
    .join("\n\n");
}

function describeFinished({ finished, cycleTime: { medianSeconds, p90Seconds } }: Insight): Cell[][] {
  if (medianSeconds === null || p90Seconds === null) return [];
  const unaided = finished.byAgents > 0 ? `, ${percent(finished.unaided / finished.byAgents)} of those unaided` : "";
  return [
    ["Tickets", `${finished.tickets}: ${finished.byAgents} by agents${unaided}`],
    [
      "Cycle time",
      `median ${roughDuration(medianSeconds * SECOND)}, 9 in 10 within ${roughDuration(p90Seconds * SECOND)}`,
    ],
  ];
}
