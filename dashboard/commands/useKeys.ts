import { useEffect } from "react";
import { tinykeys } from "tinykeys";
import { type Offer, useOffers } from "./registry.ts";

/** Menus and lists are here because letters pick one of their entries. */
const TYPED_INTO =
  "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable], [role=menu], [role=listbox]";

const dialogOf = (element?: Element | null) => element?.closest("[role=dialog], [role=alertdialog]") ?? null;

/** Runs the offered commands by their keys. */
export function useKeys(): void {
  const offers = useOffers();
  useEffect(() => {
    const keys = offers.flatMap(({ commands }) => commands.flatMap(({ key }) => key ?? []));
    // Sequences come first, so that the "c" of "g c" is not also taken for a "c".
    const bindings = keys
      .toSorted((one, other) => other.split(" ").length - one.split(" ").length)
      .map((key) => [withAnyLayout(key), (event: KeyboardEvent) => press(offers, key, event)]);
    // Captured, because react-aria keeps most keys from bubbling.
    return tinykeys(window, Object.fromEntries(bindings), { capture: true, ignore: isText });
  }, [offers]);
}

/** Whether "?" or "/" needs Shift depends on the keyboard. */
const withAnyLayout = (key: string) => (/^[^\w\s]$/.test(key) ? `[Shift]+${key}` : key);

const isTyping = ({ isComposing, target }: KeyboardEvent) =>
  isComposing || (target instanceof Element && target.closest(TYPED_INTO) !== null);

const isText = (event: KeyboardEvent) => isTyping(event) && !event.ctrlKey && !event.metaKey;

function press(offers: Offer[], key: string, event: KeyboardEvent): void {
  const dialog = dialogOf(document.activeElement);
  const command = offers
    .filter(({ within }) => within === "anywhere" || (!isTyping(event) && dialogOf(within?.current) === dialog))
    .flatMap(({ commands }) => commands)
    .find((each) => each.key === key);
  if (!command || (event.repeat && !command.keyOnly)) return;
  event.preventDefault();
  event.stopPropagation();
  command.action();
}
