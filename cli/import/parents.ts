import { limits } from "../../protocol/limits.ts";
import type { Notes } from "./notes.ts";

export interface Place {
  parentId: number | null;
  depth: number;
}

/** Makes trees of the source's parents: with no cycle, no missing ticket, and no more levels than a board has. */
export function arrangeParents(written: Map<number, number | undefined>, notes: Notes): Map<number, Place> {
  const places = new Map<number, Place>();

  function place(id: number, parentId: number | undefined): void {
    const parent = places.get(parentId ?? 0);
    if (parentId === undefined) places.set(id, { parentId: null, depth: 0 });
    else if (!parent) {
      places.set(id, { parentId: null, depth: 0 });
      const what = written.has(parentId) ? "Parents that led in a circle" : "Parents that no longer exist";
      notes.leftOut(what, `#${id} was under #${parentId}`);
    } else if (parent.depth < limits.subTicketDepth) places.set(id, { parentId, depth: parent.depth + 1 });
    else {
      places.set(id, parent);
      notes.changed(
        `Sub-tickets more than ${limits.subTicketDepth} levels deep were moved up`,
        `#${id} was under #${parentId}`,
      );
    }
  }

  for (const start of written.keys()) {
    const line = new Set<number>();
    for (
      let id: number | undefined = start;
      id && written.has(id) && !places.has(id) && !line.has(id);
      id = written.get(id)
    ) {
      line.add(id);
    }
    for (const id of [...line].reverse()) place(id, written.get(id));
  }
  return places;
}
