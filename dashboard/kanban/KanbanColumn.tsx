import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { GripVertical, Plus } from "lucide-react";
import type { RefObject } from "react";
import {
  Button as AriaButton,
  GridList,
  GridListItem,
  type ItemDropTarget,
  useDragAndDrop,
} from "react-aria-components";
import type { Board, ColumnRole } from "../../protocol/boards.ts";
import type { Job } from "../../protocol/jobs.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { readPages } from "../api/queries.ts";
import { ticketPath, useBoard } from "../board/context.ts";
import { currentJob } from "../runs/signals.ts";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { MorePages } from "../ui/Pending.tsx";
import { Card } from "./Card.tsx";
import { landsBefore, type Move, withMoves } from "./moves.ts";

const TICKET = "application/x-signalbox-ticket";

const purposes: Record<ColumnRole, string> = {
  backlog: "Ideas wait here.",
  scheduled: "These move on at their set time.",
  todo: "A ticket here starts its agent.",
  "in-progress": "What agents are working on.",
  blocked: "What needs your help.",
  review: "Finished work, for you to judge.",
  done: "What you have accepted.",
};

interface ColumnProps {
  column: Board["columns"][number];
  filter: { q?: string; assignee?: string };
  keptSearch: string;
  jobs: Job[];
  moves: Move[];
  /** Shared by the columns, since a drag's own data can only be read after a delay. */
  dragged: RefObject<Ticket | null>;
  onMove: (move: Move) => void;
  onAdd: () => void;
}

export function KanbanColumn({ column, filter, keptSearch, jobs, moves, dragged, onMove, onAdd }: ColumnProps) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const status = column.name;
  const list = useInfiniteQuery({
    ...readPages("listTickets", { slug, status, ...filter }),
    placeholderData: keepPreviousData,
  });
  const tickets = withMoves(status, list.data ?? [], moves);
  const filtered = Boolean(filter.q || filter.assignee);
  const empty = list.data ? tickets.length === 0 : column.ticketCount === 0;

  function drop(target?: ItemDropTarget) {
    const ticket = dragged.current;
    if (!ticket) return;
    const ids = tickets.map(({ id }) => id);
    const beforeId = target ? landsBefore(ids, ticket.id, Number(target.key), target.dropPosition === "after") : null;
    onMove({ ticket, status, beforeId });
  }

  const { dragAndDropHooks } = useDragAndDrop({
    getItems: (keys) => [...keys].map((id) => ({ [TICKET]: String(id), "text/plain": `#${id}` })),
    onDragStart({ keys }) {
      dragged.current = tickets.find(({ id }) => keys.has(id)) ?? null;
    },
    acceptedDragTypes: [TICKET],
    getAllowedDropOperations: () => ["move"],
    onInsert: ({ target }) => drop(target),
    onReorder: ({ target }) => drop(target),
    onRootDrop: () => drop(),
  });

  return (
    <section id={`column-${column.id}`} className="column" data-empty={empty || undefined}>
      <div className="column-head">
        <span className="dot" style={{ background: column.color }} />
        <h2 className="one-line">{status}</h2>
        <span className="soft grow">
          {filtered ? `${tickets.length}${list.hasNextPage ? "+" : ""}` : column.ticketCount}
        </span>
        {canEdit && <Button look="quiet" icon={Plus} label={`Add to ${status}`} onClick={onAdd} />}
      </div>
      <GridList
        // react-aria cannot gain or lose its drag hooks while mounted.
        key={String(canEdit)}
        className="cards"
        aria-label={status}
        dragAndDropHooks={canEdit ? dragAndDropHooks : undefined}
        renderEmptyState={() => (
          <p className="column-purpose soft small">
            {list.isSuccess && (filtered ? "No match." : column.role ? purposes[column.role] : "Empty.")}
          </p>
        )}
      >
        {tickets.map((ticket) => (
          <GridListItem
            key={ticket.id}
            id={ticket.id}
            className="card"
            textValue={ticket.title}
            href={`${ticketPath(slug, ticket.id)}${keptSearch}`}
          >
            <Card ticket={ticket} job={currentJob(jobs.filter(({ ticketId }) => ticketId === ticket.id))} />
            {canEdit && (
              <AriaButton slot="drag" className="card-grip">
                <GripVertical />
              </AriaButton>
            )}
          </GridListItem>
        ))}
      </GridList>
      <MorePages query={list} />
    </section>
  );
}
