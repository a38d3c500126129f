import type { HistoryEntry } from "../../protocol/alerts.ts";
import { plural } from "../../protocol/words.ts";
import { sentence } from "../ui/format.ts";
import { Lamp } from "../ui/Lamp.tsx";
import { Time } from "../ui/Time.tsx";
import { decisionSignals } from "./signals.ts";

export function History({ entries }: { entries: HistoryEntry[] }) {
  return (
    <section className="stack tight" aria-label="History">
      <h2>Why it did or did not notify</h2>
      <ol className="panel rows log">
        {entries.map(({ kind, message, reports, firstAt, lastAt }) => (
          <li key={`${firstAt}/${kind}/${message}`}>
            <Lamp {...decisionSignals[kind]} />
            <p>{sentence(message)}</p>
            <span className="soft small">
              {reports > 0 && `${plural(reports, "report")}${reports > 1 ? ", last" : ","} `}
              <Time at={lastAt} />
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}
