/**
 * Dragging by a finger. The browser's own drag needs a long press, is missing from some phones, and cannot reach a
 * column that is off the screen, so every column is offered at the top for as long as the finger is down.
 */
import { useEffect, useEffectEvent, useState } from "react";
import { useBoard } from "../board/context.ts";
import type { Landing } from "./context.ts";
import { cardsIn, idOf, middleOf } from "./focus.ts";

export interface Point {
  x: number;
  y: number;
}

const SLOP_PX = 10;
const EDGE_PX = 40;
const SCROLL_PX = 8;

type Aim = Landing & { line?: { left: number; top: number; width: number } };

function aimAt({ x, y }: Point): Aim | null {
  const area = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-status]");
  if (area?.dataset.status === undefined) return null;
  const cards = cardsIn(area);
  const card = cards.find((each) => middleOf(each) > y) ?? cards.at(-1);
  if (!card) return { status: area.dataset.status };
  const after = middleOf(card) <= y;
  const { left, width, top, bottom } = card.getBoundingClientRect();
  const line = { left, width, top: after ? bottom + 2 : top - 4 };
  return { status: area.dataset.status, beside: { id: idOf(card), after }, line };
}

function scrollNearEdges({ x, y }: Point): void {
  const list = document.elementFromPoint(x, y)?.closest(".cards");
  if (!list) return;
  const push = (at: number, from: number, to: number) =>
    at < from + EDGE_PX ? -SCROLL_PX : at > to - EDGE_PX ? SCROLL_PX : 0;
  const { top, bottom } = list.getBoundingClientRect();
  list.scrollBy(0, push(y, top, bottom));
  list.closest(".kanban")?.scrollBy(push(x, 0, innerWidth), 0);
}

interface TouchDragProps {
  what: string;
  start: Point;
  /** With null if the cards are to stay where they are. */
  onEnd: (landing: Landing | null) => void;
}

export function TouchDrag({ what, start, onEnd }: TouchDragProps) {
  const { columns } = useBoard();
  const [{ point, aim }, setState] = useState<{ point: Point; aim: Aim | null }>({ point: start, aim: null });
  const end = useEffectEvent(onEnd);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    let moved: Point | undefined;
    let frame = requestAnimationFrame(function follow() {
      if (moved) {
        scrollNearEdges(moved);
        setState({ point: moved, aim: aimAt(moved) });
      }
      frame = requestAnimationFrame(follow);
    });
    function move({ clientX: x, clientY: y, isPrimary }: PointerEvent) {
      if (isPrimary && (moved || Math.hypot(x - start.x, y - start.y) > SLOP_PX)) moved = { x, y };
    }
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", ({ isPrimary }) => isPrimary && end(moved ? aimAt(moved) : null), { signal });
    addEventListener("pointercancel", () => end(null), { signal });
    // A finger that rests would start the browser's drag as well.
    addEventListener("dragstart", (event) => event.preventDefault(), { signal, capture: true });
    return () => {
      listening.abort();
      cancelAnimationFrame(frame);
    };
  }, [start]);

  return (
    <div className="touch-drag" aria-hidden="true">
      <div className="touch-columns">
        {columns.map(({ id, name, color }) => (
          <span key={id} data-status={name} data-aimed={aim?.status === name || undefined}>
            <span className="dot" style={{ background: color }} />
            <span className="one-line">{name}</span>
          </span>
        ))}
      </div>
      {aim?.line && <div className="touch-line" style={aim.line} />}
      <p className="touch-ghost one-line" style={{ top: point.y }}>
        {aim && <strong>{aim.status}: </strong>}
        {what}
      </p>
    </div>
  );
}
