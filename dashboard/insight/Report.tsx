import type { Cost, Insight } from "../../protocol/insight.ts";
import {
  chargedUsd,
  isSetback,
  nameAgent,
  nameFailure,
  nameSpan,
  nameStepIn,
  nameTicket,
} from "../../protocol/insight-words.ts";
import { SECOND } from "../../protocol/time.ts";
import { percent, plural, roughDuration } from "../../protocol/words.ts";
import { insightPath, runsPath, ticketPath } from "../board/context.ts";
import { billingNote } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { type Bar, Bars } from "./Bars.tsx";
import { knownCost, withReserved } from "./cost.ts";
import { DayChart } from "./DayChart.tsx";

const costBar = (name: string, cost: Cost, href?: string): Bar => ({
  name,
  href,
  amount: cost.costUsd,
  reserved: cost.reservedUsd,
  figure: knownCost(cost),
  note: `${plural(cost.runs, "run")}${cost.unknownRuns > 0 ? `, ${cost.unknownRuns} unknown` : ""}`,
});

const countBar = (name: string, count: number, href?: string): Bar => ({ name, href, amount: count, figure: count });

/** With a `slug` it is one board's, and leads to that board's runs. */
export function Report({ insight, slug }: { insight: Insight; slug?: string }) {
  const { byBoard, byAgent, byTicket, otherTickets, cycleTime, finished, failures, stepIns, unreachable } = insight;
  const runsWith = (filter: Record<string, string>) => slug && `${runsPath(slug)}?${new URLSearchParams(filter)}`;
  const noRuns = "No agent ran in this period.";
  const tickets = byTicket.map((each) =>
    costBar(nameTicket(each, !slug), each, each.title === null ? undefined : ticketPath(each.board, each.ticketId)),
  );
  const spans = cycleTime.spread.map(({ underSeconds, tickets }, index, all) =>
    countBar(nameSpan(all[index - 1]?.underSeconds, underSeconds), tickets),
  );
  // It has no bar, which would dwarf those that are worth comparing.
  const rest = { ...costBar("All other work", otherTickets), amount: 0, reserved: 0 };
  return (
    <>
      {unreachable.length > 0 && (
        <Notice aspect="caution" title={`${plural(unreachable.length, "board")} did not answer.`}>
          Every figure is without {unreachable.join(", ")}.
        </Notice>
      )}
      <Headlines insight={insight} />
      <DayChart days={insight.byDay} />
      <div className="charts">
        {!slug && (
          <Bars
            title="Cost by board"
            heads={["Board", "Cost"]}
            bars={byBoard
              .filter((each) => each.runs > 0 || chargedUsd(each) > 0)
              .map((each) => costBar(each.name, each, insightPath(each.board) + location.search))}
            none={noRuns}
          />
        )}
        <Bars
          title="Cost by agent"
          heads={["Agent", "Cost"]}
          bars={byAgent.map(({ agent, ...cost }) =>
            costBar(nameAgent(agent), cost, agent === null ? undefined : runsWith({ agent })),
          )}
          none={noRuns}
        />
        <Bars
          title="Cost by ticket"
          heads={["Ticket", "Cost"]}
          bars={otherTickets.runs > 0 || chargedUsd(otherTickets) > 0 ? [...tickets, rest] : tickets}
          none={noRuns}
        />
        <Bars
          title="Cycle time, from InProgress to Done"
          heads={["Time", "Tickets"]}
          bars={finished.tickets > 0 ? spans : []}
          none="No ticket was finished in this period."
        />
        <Bars
          title="Why work fell short"
          heads={["Reason", "Times"]}
          bars={failures.map(({ reason, count }) =>
            countBar(nameFailure(reason), count, isSetback(reason) ? undefined : runsWith({ reason })),
          )}
          none="Nothing failed in this period."
        />
        <Bars
          title="How a person stepped in"
          heads={["Act", "Times"]}
          bars={stepIns.map(({ kind, count }) => countBar(nameStepIn(kind), count))}
          none="Nobody had to step in."
        />
      </div>
    </>
  );
}

function Headlines({ insight: { total, byBoard, finished, cycleTime, stepIns } }: { insight: Insight }) {
  const { medianSeconds, p90Seconds } = cycleTime;
  const subscribed = byBoard.find((each) => each.billing === "subscription" && each.runs > 0);
  const stepInCount = stepIns.reduce((sum, { count }) => sum + count, 0);
  const headlines = [
    {
      term: subscribed ? `Cost,${billingNote(subscribed)}` : "Cost",
      figure: knownCost(total),
      note: `${plural(total.runs, "run")}${withReserved(total)}`,
    },
    { term: "Tickets finished", figure: finished.tickets, note: `${finished.byAgents} by agents` },
    {
      term: "Median cycle time",
      figure: medianSeconds === null ? "None" : roughDuration(medianSeconds * SECOND),
      note: p90Seconds !== null && `9 in 10 within ${roughDuration(p90Seconds * SECOND)}`,
    },
    {
      term: "A person stepped in",
      figure: plural(stepInCount, "time"),
      note: finished.byAgents > 0 && `Agents finished ${percent(finished.unaided / finished.byAgents)} unaided`,
    },
  ];
  return (
    <dl className="headlines">
      {headlines.map(({ term, figure, note }) => (
        <div key={term} className="panel padded">
          <dt className="soft small">{term}</dt>
          <dd className="big-figure">{figure}</dd>
          {note && <dd className="soft small">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}
