import { Search, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useSearchParams } from "wouter";
import { limits } from "../../protocol/limits.ts";
import { Button } from "../ui/Button.tsx";
import { useSettled } from "../ui/settled.ts";

/** The filters live in the address, so that a link or a reload shows the same tickets. */
export function Filters() {
  const [search, setSearch] = useSearchParams();
  const q = search.get("q") ?? "";
  const assignee = search.get("assignee");
  const [typed, setTyped] = useState(q);
  const settled = useSettled(typed.trim());
  const agreed = useRef({ q, settled });

  function setFilter(name: string, value: string) {
    const next = new URLSearchParams(search);
    if (value) next.set(name, value);
    else next.delete(name);
    setSearch(next, { replace: true });
  }

  // Whichever of the box and the address changed, the other follows.
  useEffect(() => {
    if (settled !== agreed.current.settled) setFilter("q", settled);
    else if (q !== agreed.current.q && q !== settled) setTyped(q);
    agreed.current = { q, settled };
  });

  return (
    <search className="kanban-filters">
      <Search />
      <input
        className="input"
        type="search"
        aria-label="Search tickets"
        placeholder="Search tickets and comments"
        maxLength={limits.searchChars}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {assignee && (
        <Button icon={X} label={`Stop showing only @${assignee}`} onClick={() => setFilter("assignee", "")}>
          @{assignee}
        </Button>
      )}
    </search>
  );
}
