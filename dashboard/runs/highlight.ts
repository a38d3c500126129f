import { patternFor } from "./plain-text.ts";

const MAX_RANGES = 500;

/** Where the words stand in an element's text. */
export function rangesOf(element: Element, words: string): Range[] {
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && ranges.length < MAX_RANGES) {
    const node = walker.currentNode;
    for (const { index, 0: found } of (node.textContent ?? "").matchAll(patternFor(words)).take(MAX_RANGES)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + found.length);
      ranges.push(range);
    }
  }
  return ranges;
}

/** Paints the words without touching the elements, which React owns. Returns the way to undo it. */
export function highlight(element: Element, words: string): () => void {
  CSS.highlights.set("found", new Highlight(...rangesOf(element, words)));
  return () => void CSS.highlights.delete("found");
}
