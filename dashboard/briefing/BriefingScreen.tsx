import "../ui/group.css";
import "./briefing.css";
import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { useState } from "react";
import type { Briefing } from "../../protocol/briefing.ts";
import { headlineOf, sectionNames } from "../../protocol/briefing-words.ts";
import { plural } from "../../protocol/words.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Fold } from "../ui/Fold.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { BriefingEntry } from "./BriefingEntry.tsx";
import { DailyMessage } from "./DailyMessage.tsx";
import { briefingQuery, type SetMark, setMark } from "./marks.ts";

export default function BriefingScreen() {
  const query = useQuery({ ...briefingQuery, refetchOnMount: "always" });
  const briefing = query.data;
  return (
    <div className="page briefing">
      <title>Briefing · Signalbox</title>
      <div className="row briefing-head">
        <div className="grow">
          <h1>Briefing</h1>
          {briefing && (
            <p className="soft" aria-live="polite">
              {headlineOf(briefing)} · <Time at={briefing.at} />
            </p>
          )}
        </div>
        <ActionButton icon={RefreshCw} action={() => query.refetch()}>
          Check now
        </ActionButton>
        <DailyMessage />
      </div>
      <Pending query={query} />
      {briefing && <Items key={briefing.at} briefing={briefing} />}
    </div>
  );
}

/** A row that was marked here keeps its place until the next read, so that no other slides under a second tap. */
function Items({ briefing: { items, unreachable } }: { briefing: Briefing }) {
  const [held, setHeld] = useState<string[]>([]);
  const markInPlace: SetMark = (some, ...how) => {
    setHeld((before) => [...before, ...some.map(({ id }) => id)]);
    return setMark(some, ...how);
  };
  const { shown = [], away = [] } = Object.groupBy(items, ({ id, mark }) =>
    mark && !held.includes(id) ? "away" : "shown",
  );
  return (
    <>
      {[...Map.groupBy(shown, ({ section }) => section)].map(([section, some]) => {
        const unmarked = some.filter(({ mark }) => !mark);
        return (
          <section key={section} className="group" aria-label={sectionNames[section]}>
            <div className="group-head">
              <h2>{sectionNames[section]}</h2>
              {section === "information" && unmarked.length > 1 && (
                <ActionButton look="quiet" action={() => markInPlace(unmarked, "dismissed")}>
                  Dismiss all
                </ActionButton>
              )}
            </div>
            <ul className="panel">
              {some.map((item) => (
                <BriefingEntry key={item.id} item={item} setMark={markInPlace} />
              ))}
            </ul>
          </section>
        );
      })}
      {shown.length + unreachable.length === 0 && (
        <Empty title="Nothing new">
          <p>What is down, waits for you, is scheduled, looks odd or got done on any of your boards shows here.</p>
        </Empty>
      )}
      {away.length > 0 && (
        <Fold summary={plural(away.length, "marked item")}>
          <ul className="panel" aria-label="Marked">
            {away.map((item) => (
              <BriefingEntry key={item.id} item={item} setMark={setMark} />
            ))}
          </ul>
        </Fold>
      )}
    </>
  );
}
