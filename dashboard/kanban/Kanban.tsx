import "./kanban.css";
import { useMutation, useMutationState, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { lazy, Suspense, useRef, useState } from "react";
import { RouterProvider } from "react-aria-components";
import { useLocation, useRoute, useSearchParams } from "wouter";
import type { Ticket } from "../../protocol/tickets.ts";
import { change, readAll, SLOW_POLL_MS } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { NewTicket } from "../ticket/NewTicket.tsx";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { toastError } from "../ui/toast.ts";
import { Filters } from "./Filters.tsx";
import { KanbanColumn } from "./KanbanColumn.tsx";
import type { Move } from "./moves.ts";

const TicketDrawer = lazy(() => import("../ticket/TicketDrawer.tsx"));

export default function Kanban() {
  const { slug, columns } = useBoard();
  const { canEdit } = useMe();
  const [, navigate] = useLocation();
  const [search] = useSearchParams();
  const [, open] = useRoute("/boards/:slug/tickets/:id");
  const [adding, setAdding] = useState<{ status?: string } | null>(null);
  const dragged = useRef<Ticket>(null);

  const jobs = useQuery({ ...readAll("listJobs", { slug, open: true }), refetchInterval: SLOW_POLL_MS }).data ?? [];
  const { mutate: move } = useMutation({
    mutationKey: ["move", slug],
    mutationFn: ({ ticket, status, beforeId }: Move) => change("moveTicket", { slug, id: ticket.id, status, beforeId }),
    onError: toastError,
  });
  const moves = useMutationState({
    filters: { mutationKey: ["move", slug], status: "pending" },
    select: ({ state }) => state.variables as Move,
  });
  const filter = { q: search.get("q") || undefined, assignee: search.get("assignee") || undefined };
  const keptSearch = search.size > 0 ? `?${search}` : "";

  return (
    <RouterProvider navigate={(href) => navigate(href)}>
      <div className="kanban-tools">
        <Filters />
        {canEdit && (
          <Button look="primary" icon={Plus} aria-label="New ticket" onClick={() => setAdding({})}>
            <span className="wide-only">New ticket</span>
          </Button>
        )}
      </div>
      {canEdit && columns.every(({ ticketCount }) => ticketCount === 0) && (
        <div className="kanban-first">
          <Notice aspect="dark" title="No tickets yet.">
            Write one, assign it to an agent such as programmer, and move it to{" "}
            {columns.find(({ role }) => role === "todo")?.name}. The agent starts at once.
          </Notice>
        </div>
      )}
      <nav className="tabs kanban-jumps" aria-label="Columns">
        {columns.map(({ id, name, ticketCount }) => (
          <button key={id} type="button" onClick={() => showColumn(id)}>
            {name} <strong>{ticketCount}</strong>
          </button>
        ))}
      </nav>
      <div className="kanban">
        {columns.map((column) => (
          <KanbanColumn
            key={column.id}
            {...{ column, filter, keptSearch, jobs, moves, dragged }}
            onMove={move}
            onAdd={() => setAdding({ status: column.name })}
          />
        ))}
      </div>
      {adding && <NewTicket status={adding.status} onClose={() => setAdding(null)} />}
      {open && (
        <Suspense>
          <TicketDrawer id={Number(open.id)} onClose={() => navigate(`/boards/${slug}${keptSearch}`)} />
        </Suspense>
      )}
    </RouterProvider>
  );
}

function showColumn(id: number) {
  document.getElementById(`column-${id}`)?.scrollIntoView({ inline: "start", block: "nearest" });
}
