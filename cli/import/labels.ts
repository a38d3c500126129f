import type { Label } from "../../protocol/boards.ts";
import { importKey } from "../../protocol/imports.ts";
import { limits } from "../../protocol/limits.ts";
import { sameName } from "../../protocol/words.ts";
import { type Destination, withinRoom } from "./destination.ts";
import type { Notes } from "./notes.ts";
import type { Tables } from "./source.ts";
import { toColor, toName } from "./values.ts";

const DEFAULT_COLOR = "#6366f1";

export function planLabels({ Labels, TicketLabels }: Tables, { board, state }: Destination, notes: Notes) {
  const wanted = new Map<string, Label>();
  for (const { Name, Color } of Labels) {
    const name = toName(Name, notes);
    if (name === "") notes.leftOut("A label with no name");
    else if (wanted.has(name.toLowerCase())) notes.changed("Labels with the same name became one", name);
    else wanted.set(name.toLowerCase(), { name, color: toColor(Color, notes) ?? DEFAULT_COLOR });
  }
  const present = board?.labels ?? [];
  const labels = withinRoom(
    [...wanted.values()].filter(({ name }) => !(importKey("label", name) in state.names)),
    ({ name }) => !present.some((label) => sameName(label.name, name)),
    limits.labelsPerBoard - present.length,
    ({ name }) => notes.leftOut(`Labels past the limit of ${limits.labelsPerBoard}`, name),
  );

  const available = new Map([...labels, ...present].map(({ name }) => [name.toLowerCase(), name]));
  const nameHere = (name: string) => available.get((state.names[importKey("label", name)] ?? name).toLowerCase());
  const byId = new Map(Labels.map(({ Id, Name }) => [Id, nameHere(toName(Name, notes))]));
  const links = Map.groupBy(TicketLabels, ({ TicketsId }) => TicketsId);
  const idsOn = (ticketId: string) =>
    (links.get(ticketId) ?? []).map(({ LabelsId }) => LabelsId).sort((one, other) => Number(one) - Number(other));

  function namesOn(ticketId: string): string[] {
    const names = [...new Set(idsOn(ticketId).flatMap((id) => byId.get(id) ?? []))];
    const excess = names.splice(limits.labelsPerTicket).join(", ");
    if (excess)
      notes.leftOut(`Labels past the limit of ${limits.labelsPerTicket} on a ticket`, `#${ticketId}: ${excess}`);
    return names;
  }
  return { labels, found: wanted.size, idsOn, namesOn };
}
