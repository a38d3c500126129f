import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Calendar } from "../../protocol/publishing.ts";
import { publicationPath } from "../../protocol/publishing-words.ts";
import { DAY } from "../../protocol/time.ts";
import { polled } from "../alerts/polling.ts";
import { read } from "../api/queries.ts";
import { Button } from "../ui/Button.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Entry, Group } from "../ui/Group.tsx";
import { Pending } from "../ui/Pending.tsx";
import { publicationSignal } from "./signals.ts";

const reaches = [2, 30, 366];
const dayName = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", weekday: "long", day: "numeric", month: "long" });

function nameOf(date: string, today: string): string {
  const near = ["Yesterday", "Today", "Tomorrow"][(Date.parse(date) - Date.parse(today)) / DAY + 1];
  return [near, dayName.format(Date.parse(date))].filter(Boolean).join(" · ");
}

export function CalendarView({ queue }: { queue: string | undefined }) {
  const [reach, setReach] = useState(0);
  const query = useQuery({ ...read("getCalendar", { queue, pastDays: reaches[reach] }), ...polled });
  if (!query.data) return <Pending query={query} />;

  const { timeZone, today, days, held } = query.data;
  return (
    <>
      <Pending query={query} />
      <div className="row">
        <p className="soft small grow">Times are in {timeZone}.</p>
        {reach < reaches.length - 1 && <Button onClick={() => setReach(reach + 1)}>Show earlier</Button>}
      </div>
      <Group title="Held">
        {held.map((entry) => (
          <CalendarEntry key={entry.id} entry={entry} />
        ))}
      </Group>
      {days.map(({ date, entries }) => (
        <Group key={date} title={nameOf(date, today)}>
          {entries.map((entry) => (
            <CalendarEntry key={entry.id} entry={entry} clock={entry.clock} />
          ))}
        </Group>
      ))}
      {days.length + held.length === 0 && (
        <Empty title="Nothing is planned">An item gets its time when it is approved.</Empty>
      )}
    </>
  );
}

function CalendarEntry({ entry, clock }: { entry: Calendar["held"][number]; clock?: string }) {
  const { id, queue, state, headline, waitingFor } = entry;
  const { aspect, word } = publicationSignal(state);
  return (
    <Entry
      aspect={aspect}
      href={publicationPath(id)}
      title={<span className="calendar-headline">{headline}</span>}
      detail={[queue, waitingFor?.message ?? word].join(" · ")}
      aside={clock && <time className="calendar-clock">{clock}</time>}
    />
  );
}
