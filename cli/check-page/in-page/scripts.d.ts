/** Declared apart from their code, so that the browser's globals stay out of the types of all that runs in Node. */

/** Why nothing seen here can be believed, or null. A hidden or throttled page runs no animation, and so looks calm. */
export function whyUnseen(waitMs: number): Promise<string | null>;

export interface Layout {
  widthPx: number;
  /** The element that reaches furthest past the edge. */
  widest: string | null;
  targets: { name: string; width: number; height: number }[];
}

export function measure(): Layout;
