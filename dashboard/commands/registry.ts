/** What can be done here and now. Screens offer commands; the palette, the keys and the sheet of keys all read them. */
import { type RefObject, useEffect, useEffectEvent } from "react";
import { sharedState } from "../ui/shared-state.ts";
import { toastError } from "../ui/toast.ts";

export interface Command {
  /** Unique in its group. */
  title: string;
  /** As tinykeys writes them: "c", "Shift+x", "$mod+z", or "g i" for one after the other. */
  key?: string;
  /** Makes sense only as a key, as "Next card" does, so the palette leaves it out. */
  keyOnly?: boolean;
  action: () => unknown;
}

export interface Offer {
  group: string;
  commands: Command[];
  /**
   * Something in the dialog that the commands belong to, since a key reaches only those of the dialog it is pressed in.
   * Commands for "anywhere" work in every dialog, and with Ctrl or ⌘ in a field too.
   */
  within?: RefObject<Element | null> | "anywhere";
}

/** The newest first, so that the most particular part of the screen leads the palette and wins a key. */
const offers = sharedState<Offer[]>([]);

export const useOffers = offers.useValue;

/** Offers the commands while the component is mounted. The list needs no memo, and an action that fails is shown. */
export function useCommands(group: string, list: (Command | false)[], within?: Offer["within"]): void {
  const commands = list.filter((command) => command !== false);
  const run = useEffectEvent(async (title: string) => commands.find((each) => each.title === title)?.action());
  const withoutActions = JSON.stringify(commands);

  useEffect(() => {
    const described: Omit<Command, "action">[] = JSON.parse(withoutActions);
    const live = described.map((each) => ({ ...each, action: () => run(each.title).catch(toastError) }));
    const offer = { group, commands: live, within };
    offers.set([offer, ...offers.get()]);
    return () => offers.set(offers.get().filter((other) => other !== offer));
  }, [group, withoutActions, within]);
}

/** The commands that are wanted, under the names of their groups. */
export function byGroup(all: Offer[], isWanted: (command: Command) => boolean): [string, Command[]][] {
  const wanted = all.flatMap(({ group, commands }) => commands.filter(isWanted).map((command) => ({ group, command })));
  return [...Map.groupBy(wanted, ({ group }) => group)].map(([group, each]) => [
    group,
    each.map(({ command }) => command),
  ]);
}
