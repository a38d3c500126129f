import { GripVertical, Plus, Square, SquareCheck } from "lucide-react";
import { memo, type RefObject } from "react";
import {
  Button as AriaButton,
  Collection,
  GridList,
  GridListItem,
  GridListLoadMoreItem,
  type ItemDropTarget,
  ListLayout,
  useDragAndDrop,
  Virtualizer,
} from "react-aria-components";
import type { ColumnRole } from "../../protocol/boards.ts";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { Card } from "./Card.tsx";
import { type Handling, useIsSelected } from "./context.ts";
import type { ShownColumn } from "./useColumns.ts";

const TICKET = "application/x-signalbox-ticket";
const layout = { estimatedRowSize: 80, gap: 6, padding: 6, loaderSize: 0, dropIndicatorThickness: 2 };

const purposes: Record<ColumnRole, string> = {
  backlog: "Ideas wait here.",
  scheduled: "These move on at their set time.",
  todo: "A ticket here starts its agent.",
  "in-progress": "What agents are working on.",
  blocked: "What needs your help.",
  review: "Finished work, for you to judge.",
  done: "What you have accepted.",
};

interface ColumnProps extends ShownColumn {
  isFiltered: boolean;
  handling: RefObject<Handling>;
}

export const KanbanColumn = memo(({ column, tickets, isRead, hasMore, isFiltered, handling }: ColumnProps) => {
  const { canEdit } = useMe();
  const status = column.name;
  const empty = isRead ? tickets.length === 0 : column.ticketCount === 0;
  const dropBeside = ({ target }: { target: ItemDropTarget }) =>
    handling.current.drop({ status, beside: { id: Number(target.key), after: target.dropPosition === "after" } });

  const { dragAndDropHooks } = useDragAndDrop({
    getItems: (keys) => [...keys].map((id) => ({ [TICKET]: String(id), "text/plain": `#${id}` })),
    onDragStart: ({ keys }) => handling.current.pickUp(Number([...keys][0])),
    acceptedDragTypes: [TICKET],
    getAllowedDropOperations: () => ["move"],
    onInsert: dropBeside,
    onReorder: dropBeside,
    onRootDrop: () => handling.current.drop({ status }),
  });

  return (
    <section id={`column-${column.id}`} className="column" data-status={status} data-empty={empty || undefined}>
      <div className="column-head">
        <span className="dot" style={{ background: column.color }} />
        <h2 className="one-line">{status}</h2>
        <span className="soft grow">{countOf({ column, tickets, hasMore }, isFiltered)}</span>
        {canEdit && (
          <Button look="quiet" icon={Plus} label={`Add to ${status}`} onClick={() => handling.current.add(status)} />
        )}
      </div>
      <Virtualizer layout={ListLayout} layoutOptions={layout} shouldObserveItemSize>
        <GridList
          // react-aria cannot gain or lose its drag hooks while mounted.
          key={String(canEdit)}
          className="cards"
          aria-label={status}
          keyboardNavigationBehavior="tab"
          disallowTypeAhead
          dragAndDropHooks={canEdit ? dragAndDropHooks : undefined}
          renderEmptyState={() => (
            <p className="column-purpose soft small">
              {isRead && (isFiltered ? "No match." : column.role ? purposes[column.role] : "Empty.")}
            </p>
          )}
        >
          <Collection items={tickets} dependencies={[canEdit]}>
            {(ticket) => (
              <GridListItem
                className="card"
                textValue={ticket.unread ? `${ticket.title} (unread)` : ticket.title}
                // Only a press tells which keys are held, but only an item with an action hears one.
                onAction={() => {}}
                onPress={(event) => handling.current.press(ticket.id, event)}
              >
                <Card ticket={ticket} />
                {canEdit && <CardHandles id={ticket.id} handling={handling} />}
              </GridListItem>
            )}
          </Collection>
          {hasMore && <GridListLoadMoreItem onLoadMore={() => handling.current.readMore(status)} />}
        </GridList>
      </Virtualizer>
    </section>
  );
});

export const countOf = ({ column, tickets, hasMore }: Omit<ShownColumn, "isRead">, isFiltered: boolean) =>
  isFiltered ? `${tickets.length}${hasMore ? "+" : ""}` : column.ticketCount;

function CardHandles({ id, handling }: Pick<ColumnProps, "handling"> & { id: number }) {
  const isSelected = useIsSelected(id);
  return (
    <>
      <button
        type="button"
        className="card-handle card-select"
        aria-label={`Select #${id}`}
        aria-pressed={isSelected}
        onClick={(event) => {
          event.stopPropagation();
          handling.current.select(id, event.shiftKey);
        }}
      >
        {isSelected ? <SquareCheck /> : <Square />}
      </button>
      <AriaButton slot="drag" className="card-handle">
        <GripVertical />
      </AriaButton>
      <span className="card-handle card-touch" onPointerDown={(event) => handling.current.pickUpByTouch(id, event)} />
    </>
  );
}
