/** The keyboard's way around the cards. Only those near the screen exist, so it goes by what is drawn. */

export const cardsIn = (area: ParentNode) =>
  [...area.querySelectorAll<HTMLElement>(".card")].sort((one, other) => middleOf(one) - middleOf(other));

export const idOf = (card: HTMLElement) => Number(card.dataset.key);

export function middleOf(card: Element): number {
  const { top, height } = card.getBoundingClientRect();
  return top + height / 2;
}

export const focusedCard = () => document.activeElement?.closest<HTMLElement>(".card") ?? null;

const filledColumns = () => [...document.querySelectorAll(".column:has(.card)")];

function nearest(column: Element | undefined, y: number): HTMLElement | undefined {
  const distance = (card: Element) => Math.abs(middleOf(card) - y);
  return column && cardsIn(column).sort((one, other) => distance(one) - distance(other))[0];
}

function focusFirst(): void {
  const [column] = filledColumns();
  nearest(column, column?.getBoundingClientRect().top ?? 0)?.focus();
}

/** The list itself scrolls to a card that is not drawn yet, when it hears an arrow key. */
export function focusAlong(key: "ArrowUp" | "ArrowDown"): void {
  const card = focusedCard();
  if (card) card.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  else focusFirst();
}

export function focusAcross(step: 1 | -1): void {
  const card = focusedCard();
  if (!card) {
    focusFirst();
    return;
  }
  const columns = filledColumns();
  nearest(columns[columns.findIndex((column) => column.contains(card)) + step], middleOf(card))?.focus();
}

const FRAMES_TO_SETTLE = 10;

/** A column measures and places its cards over several frames. */
export async function whileSettling(act: () => void): Promise<void> {
  for (let frame = 0; frame < FRAMES_TO_SETTLE; frame++) {
    act();
    await new Promise(requestAnimationFrame);
  }
}

function isScrolledAway(card: Element): boolean {
  const list = card.closest(".cards")?.getBoundingClientRect();
  return !list || middleOf(card) < list.top || middleOf(card) > list.bottom;
}

/** For a read that makes cards taller, and so would push the focused one off the screen. The focus may move meanwhile. */
export async function keepFocusInSight(reading: Promise<unknown>): Promise<void> {
  const before = focusedCard();
  const leftBehind = before && isScrolledAway(before) ? before : null;
  await reading;
  await whileSettling(() => {
    const card = focusedCard();
    if (card !== leftBehind) card?.scrollIntoView({ block: "nearest" });
  });
}
