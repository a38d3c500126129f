import { type PointerEvent, useState } from "react";
import type { Insight } from "../../protocol/insight.ts";
import { chargedUsd } from "../../protocol/insight-words.ts";
import { plural } from "../../protocol/words.ts";
import { Fold } from "../ui/Fold.tsx";
import { usd } from "../ui/format.ts";
import { share } from "./Bars.tsx";
import { knownCost, withReserved } from "./cost.ts";

type Day = Insight["byDay"][number];

const dates = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });
const shortDate = (day?: Day) => day && dates.format(Date.parse(day.date));

const describe = (day: Day) => `${shortDate(day)}: ${knownCost(day)}, ${plural(day.runs, "run")}${withReserved(day)}`;

/** The least round amount that is no less, so that the scale is easy to read. */
function roundUp(amountUsd: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(amountUsd, 0.1)));
  return ([1, 2, 3, 4, 6, 8].find((step) => step * power >= amountUsd) ?? 10) * power;
}

export function DayChart({ days }: { days: Day[] }) {
  const [pointedAt, setPointedAt] = useState<number | null>(null);
  const dearest = days.reduce((most, day) => (chargedUsd(day) > chargedUsd(most) ? day : most));
  const topUsd = roundUp(chargedUsd(dearest));
  const pointed = pointedAt === null ? undefined : days[pointedAt];
  const gist = chargedUsd(dearest) > 0 ? `Highest on ${describe(dearest)}` : "Nothing was spent in this period.";

  function point({ clientX, currentTarget }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPointedAt(Math.floor(((clientX - left) / width) * days.length));
  }

  return (
    <section className="panel padded stack chart day-chart">
      <div className="row">
        <h3 className="grow">Cost by day</h3>
        <p className="soft small">{pointed ? describe(pointed) : gist}</p>
      </div>
      <div className="plot" role="img" aria-label={`Cost by day. ${gist}`}>
        <div className="plot-scale soft small">
          {[topUsd, topUsd / 2, 0].map((amountUsd) => (
            <span key={amountUsd}>{usd(amountUsd)}</span>
          ))}
        </div>
        <div
          className="plot-days"
          onPointerMove={point}
          onPointerDown={point}
          onPointerLeave={({ pointerType }) => pointerType === "mouse" && setPointedAt(null)}
        >
          {days.map((day) => (
            <div key={day.date} data-pointed={day === pointed || undefined}>
              <span className="hatch" style={{ height: share(day.reservedUsd, topUsd) }} />
              <span className="ink" style={{ height: share(day.costUsd, topUsd) }} />
            </div>
          ))}
        </div>
        <div className="plot-dates soft small">
          {[...new Set([0, Math.floor(days.length / 2), days.length - 1])].map((index) => (
            <span key={index}>{shortDate(days[index])}</span>
          ))}
        </div>
      </div>
      <p className="legend row soft small">
        <span>
          <span className="ink" /> Reported
        </span>
        <span>
          <span className="hatch" /> Reserved, cost unknown
        </span>
      </p>
      <Fold summary={<span className="soft">As a table</span>}>
        <table className="figures" aria-label="Cost by day">
          <thead>
            <tr>
              {["Day", "Runs", "Cost", "Unknown"].map((head) => (
                <th key={head} scope="col" data-number={head !== "Day" || undefined}>
                  {head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {days.toReversed().map((day) => (
              <tr key={day.date}>
                <th scope="row">{day.date}</th>
                <td data-number>{day.runs}</td>
                <td data-number>{knownCost(day)}</td>
                <td data-number>{day.unknownRuns > 0 && `${day.unknownRuns}, ${usd(day.reservedUsd)} reserved`}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Fold>
    </section>
  );
}
