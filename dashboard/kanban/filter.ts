import { useSearchParams } from "wouter";
import type { Priority, TicketFilter } from "../../protocol/tickets.ts";

/** The filters live in the address, under the API's names, so that a link, a reload or Back shows the same tickets. */
export function useFilter() {
  const [search, setSearch] = useSearchParams();
  const text = (name: string) => search.get(name) || undefined;
  const flag = (name: string) => search.get(name) === "true" || undefined;
  const filter: TicketFilter = {
    q: text("q"),
    assignee: text("assignee"),
    unassigned: flag("unassigned"),
    label: text("label"),
    priority: text("priority")?.toLowerCase() as Priority | undefined,
    unread: flag("unread"),
  };

  function setFilter(changes: TicketFilter, options?: { replace: boolean }) {
    // From the address itself, which a key may have changed since this was drawn.
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, String(value));
      else next.delete(name);
    }
    setSearch(next, options);
  }

  return { filter, setFilter, clear: () => setSearch({}), isFiltered: Object.values(filter).some(Boolean) };
}
