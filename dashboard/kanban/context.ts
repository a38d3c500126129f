import { createContext, type PointerEvent, use } from "react";
import type { PressEvent } from "react-aria-components";
import type { Selection } from "./selection.ts";

/** Where cards land: beside another, or else at the bottom of the column. */
export interface Landing {
  status: string;
  beside?: { id: number; after: boolean };
}

/** What a card can do. It never changes, so that a column is drawn again only for its own tickets. */
export interface Handling {
  press(id: number, event: PressEvent): void;
  select(id: number, asRange: boolean): void;
  pickUp(id: number): void;
  pickUpByTouch(id: number, event: PointerEvent): void;
  drop(landing: Landing): void;
  add(status: string): void;
  readMore(status: string): void;
}

export const SelectedIds = createContext<Selection["ids"]>(new Set());
export const useIsSelected = (id: number) => use(SelectedIds).has(id);
