import "./kanban.css";
import "./handling.css";
import { Plus } from "lucide-react";
import { lazy, Suspense, useLayoutEffect, useRef, useState } from "react";
import { useLocation, useRoute } from "wouter";
import type { Ticket } from "../../protocol/tickets.ts";
import { ticketPath, useBoard } from "../board/context.ts";
import { useCommands } from "../commands/registry.ts";
import { useMe } from "../shell/me.ts";
import { nameTickets } from "../ticket/edits.ts";
import { NewTicket } from "../ticket/NewTicket.tsx";
import { useEditTickets } from "../ticket/save.ts";
import { UndoToast } from "../ticket/UndoToast.tsx";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { landsBefore } from "./columns.ts";
import { type Handling, type Landing, SelectedIds } from "./context.ts";
import { Filters } from "./Filters.tsx";
import { useFilter } from "./filter.ts";
import { useCardJobs } from "./jobs.ts";
import { countOf, KanbanColumn } from "./KanbanColumn.tsx";
import { SelectionBar } from "./SelectionBar.tsx";
import { useSelection } from "./selection.ts";
import { type Point, TouchDrag } from "./TouchDrag.tsx";
import { useColumns } from "./useColumns.ts";
import { useKanbanCommands } from "./useKanbanCommands.ts";

const TicketDrawer = lazy(() => import("../ticket/TicketDrawer.tsx"));

export default function Kanban() {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const [, navigate] = useLocation();
  const [, opened] = useRoute("/boards/:slug/tickets/:id");
  const { filter, isFiltered } = useFilter();
  const { query, columns, readMore } = useColumns(filter);
  const lists = columns.map(({ tickets }) => tickets);
  const selection = useSelection(lists);
  const save = useEditTickets();
  const [adding, setAdding] = useState<{ status?: string } | null>(null);
  const [touched, setTouched] = useState<{ what: string; start: Point } | null>(null);
  /** Kept here, since a drag's own data can only be read after a delay. */
  const carried = useRef<Ticket[]>([]);

  const addressOf = (id: number) => `${ticketPath(slug, id)}${location.search}`;
  const editing = useKanbanCommands(lists, selection, (id) => navigate(addressOf(id)));
  useCommands("Board", [canEdit && { title: "New ticket", key: "c", action: () => setAdding({}) }]);
  useCardJobs();

  const select = (id: number, asRange: boolean) => (asRange ? selection.extend(id) : selection.toggle(id));

  function pickUp(id: number) {
    carried.current = selection.ids.has(id) ? selection.tickets : lists.flat().filter((ticket) => ticket.id === id);
  }

  function drop({ status, beside }: Landing) {
    const tickets = carried.current;
    const column = columns.find(({ column }) => column.name === status)?.tickets ?? [];
    const beforeId = beside ? landsBefore(idsOf(column), idsOf(tickets), beside.id, beside.after) : null;
    if (tickets.length > 0) save({ tickets, edit: { status, beforeId } });
  }

  const handling = useLatest<Handling>({
    ...{ select, pickUp, drop, readMore },
    add: (status) => setAdding({ status }),
    press(id, { shiftKey, ctrlKey, metaKey, pointerType, key }) {
      const isSelecting = shiftKey || key === " " || (selection.tickets.length > 0 && pointerType !== "keyboard");
      if (ctrlKey || metaKey) open(addressOf(id));
      else if (canEdit && isSelecting) select(id, shiftKey);
      else navigate(addressOf(id));
    },
    pickUpByTouch(id, event) {
      event.stopPropagation();
      pickUp(id);
      const [first, ...others] = carried.current;
      const what = first && others.length === 0 ? first.title : nameTickets(idsOf(carried.current));
      setTouched({ what, start: { x: event.clientX, y: event.clientY } });
    },
  });

  return (
    <>
      <div className="kanban-tools">
        <Filters hasUnread={lists.some((tickets) => tickets.some(({ unread }) => unread))} />
        {canEdit && (
          <Button look="primary" icon={Plus} aria-label="New ticket" onClick={() => setAdding({})}>
            <span className="wide-only">New ticket</span>
          </Button>
        )}
      </div>
      <div className="kanban-notices">
        {query.isError && <Pending query={query} />}
        {canEdit && <FirstSteps />}
      </div>
      <nav className="tabs kanban-jumps" aria-label="Columns">
        {columns.map((shown) => (
          <button key={shown.column.id} type="button" onClick={() => showColumn(shown.column.id)}>
            {shown.column.name} <strong>{countOf(shown, isFiltered)}</strong>
          </button>
        ))}
      </nav>
      <div className="kanban" data-selecting={selection.tickets.length > 0 || undefined}>
        <SelectedIds value={selection.ids}>
          {columns.map((shown) => (
            <KanbanColumn key={shown.column.id} {...shown} {...{ isFiltered, handling }} />
          ))}
        </SelectedIds>
      </div>
      <SelectionBar selection={selection} ask={editing.ask} />
      {touched && (
        <TouchDrag
          {...touched}
          onEnd={(landing) => {
            setTouched(null);
            if (landing) drop(landing);
          }}
        />
      )}
      {editing.menu}
      <UndoToast />
      {adding && <NewTicket status={adding.status} onClose={() => setAdding(null)} />}
      {opened && (
        <Suspense>
          <TicketDrawer id={Number(opened.id)} onClose={() => navigate(`/boards/${slug}${location.search}`)} />
        </Suspense>
      )}
    </>
  );
}

const idsOf = (tickets: Ticket[]) => tickets.map(({ id }) => id);

function useLatest<Value>(value: Value) {
  const latest = useRef(value);
  useLayoutEffect(() => {
    latest.current = value;
  });
  return latest;
}

function FirstSteps() {
  const { columns } = useBoard();
  if (columns.some(({ ticketCount }) => ticketCount > 0)) return null;
  return (
    <Notice aspect="dark" title="No tickets yet.">
      Write one, assign it to an agent such as programmer, and move it to{" "}
      {columns.find(({ role }) => role === "todo")?.name}. The agent starts at once.
    </Notice>
  );
}

function showColumn(id: number) {
  document.getElementById(`column-${id}`)?.scrollIntoView({ inline: "start", block: "nearest" });
}
