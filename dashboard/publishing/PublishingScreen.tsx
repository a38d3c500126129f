import "./publishing.css";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { Link } from "wouter";
import { read } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { DialogButton } from "../ui/Dialog.tsx";
import { Select } from "../ui/Field.tsx";
import { useParam } from "../ui/param.ts";
import { CalendarView } from "./CalendarView.tsx";
import { NewItem } from "./ItemForm.tsx";
import { History, ItemPage, Waiting } from "./Items.tsx";
import { Queues } from "./Queues.tsx";

const sections = [
  { path: "", name: "Waiting", Content: Waiting },
  { path: "/calendar", name: "Calendar", Content: CalendarView },
  { path: "/history", name: "History", Content: History },
  { path: "/queues", name: "Queues", Content: Queues },
];

export default function PublishingScreen({ part }: { part: string | undefined }) {
  const queues = useQuery(read("listQueues", {})).data?.items;
  const [queue, setQueue] = useParam("queue");
  const { canEdit } = useMe();
  const shown = sections.find(({ path }) => path === (part ? `/${part}` : ""));
  if (!shown) return <ItemPage key={part} id={Number(part)} />;

  // With no queue, setting one up is all there is to do.
  const Content = queues?.length === 0 ? Queues : shown.Content;
  return (
    <div className="page publishing">
      <title>{`${shown.name} · Publishing · Signalbox`}</title>
      <h1>Publishing</h1>
      <nav className="tabs" aria-label="Sections">
        {sections.map(({ path, name }) => (
          <Link
            key={path}
            href={`/publishing${path}${location.search}`}
            aria-current={path === shown.path ? "page" : undefined}
          >
            {name}
          </Link>
        ))}
      </nav>
      {queues && Content !== Queues && (
        <div className="row publishing-tools">
          <Select
            name="queue"
            label="Show"
            hideLabel
            options={[["", "Every queue"], ...queues.map(({ name }) => [name, name] as const)]}
            value={queue}
            onChange={({ target }) => setQueue(target.value)}
          />
          {canEdit && (
            <DialogButton wide title="New item" button={{ icon: Plus, children: "New item" }}>
              {(close) => <NewItem queues={queues} shown={queue} close={close} />}
            </DialogButton>
          )}
        </div>
      )}
      <Content key={queue} queue={queue || undefined} />
    </div>
  );
}
