import { useSearchParams } from "wouter";
import type { Priority, TicketFilter } from "../../protocol/tickets.ts";

const filterNames = ["q", "assignee", "unassigned", "label", "priority", "unread"] as const;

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
    const next = { ...filter, ...changes };
    setSearch(
      filterNames.flatMap((name): [string, string][] => (next[name] ? [[name, String(next[name])]] : [])),
      options,
    );
  }

  return { filter, setFilter, clear: () => setSearch({}), isFiltered: filterNames.some((name) => filter[name]) };
}
