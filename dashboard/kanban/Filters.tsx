import { CheckCheck, ListFilter, Search, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { limits } from "../../protocol/limits.ts";
import type { Priority } from "../../protocol/tickets.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useCommands } from "../commands/registry.ts";
import { assigneeOptions, priorityOptions } from "../ticket/marks.tsx";
import { ActionButton, Button } from "../ui/Button.tsx";
import type { Options } from "../ui/Field.tsx";
import { useSettled } from "../ui/settled.ts";
import { useFilter } from "./filter.ts";
import { focusAlong } from "./focus.ts";

/** No member can have this name. */
const NOBODY = "-";

export function Filters({ hasUnread }: { hasUnread: boolean }) {
  const board = useBoard();
  const { filter, setFilter, clear, isFiltered } = useFilter();
  const { assignee, unassigned, label, priority, unread } = filter;
  const chosen = [assignee ?? unassigned, label, priority, unread].filter(Boolean).length;
  const [isOpen, setOpen] = useState(false);
  const toggleUnread = () => setFilter({ unread: !unread });
  const markAllRead = () => change("markAllRead", { slug: board.slug });

  useCommands("Filters", [
    { title: unread ? "Show read tickets too" : "Show only unread tickets", key: "u", action: toggleUnread },
    { title: "Mark all read", key: "Shift+u", action: markAllRead },
    isFiltered && { title: "Clear the filters", key: "Shift+f", action: clear },
  ]);

  return (
    <search className="kanban-filters">
      <SearchBox />
      <Button
        className="button kanban-filter-toggle"
        icon={ListFilter}
        label={chosen > 0 ? `Filters: ${chosen} on` : "Filters"}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {chosen > 0 && chosen}
      </Button>
      <div className="kanban-choices" data-open={isOpen || undefined}>
        <Choice
          name="assignee"
          value={unassigned ? NOBODY : assignee}
          options={assigneeOptions(board).map(([name, text]) => [name || NOBODY, text])}
          choose={(name) => setFilter({ assignee: name === NOBODY ? undefined : name, unassigned: name === NOBODY })}
        />
        <Choice
          name="label"
          value={label}
          options={board.labels.map(({ name }) => [name, name])}
          choose={(name) => setFilter({ label: name })}
        />
        <Choice
          name="priority"
          value={priority}
          options={priorityOptions}
          choose={(name) => setFilter({ priority: name as Priority })}
        />
        <Button aria-pressed={Boolean(unread)} onClick={toggleUnread}>
          Unread
        </Button>
        {hasUnread && (
          <ActionButton look="quiet" icon={CheckCheck} action={markAllRead}>
            Mark all read
          </ActionButton>
        )}
        {isFiltered && (
          <Button look="quiet" icon={X} label="Clear the filters" onClick={clear}>
            Clear
          </Button>
        )}
      </div>
    </search>
  );
}

function SearchBox() {
  const { filter, setFilter } = useFilter();
  const { q = "" } = filter;
  const [typed, setTyped] = useState(q);
  const settled = useSettled(typed.trim());
  const agreed = useRef({ q, settled });
  const box = useRef<HTMLInputElement>(null);
  useCommands("Filters", [{ title: "Search this board", key: "/", action: () => box.current?.select() }]);

  // Whichever of the box and the address changed, the other follows.
  useEffect(() => {
    if (settled !== agreed.current.settled) setFilter({ q: settled }, { replace: true });
    else if (q !== agreed.current.q && q !== settled) setTyped(q);
    agreed.current = { q, settled };
  });

  function leave(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    box.current?.blur();
    if (event.key !== "Escape") focusAlong("ArrowDown");
  }

  return (
    <div className="kanban-search">
      <Search />
      <input
        ref={box}
        className="input"
        type="search"
        aria-label="Search tickets"
        placeholder="Search this board"
        maxLength={limits.searchChars}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={leave}
      />
    </div>
  );
}

interface ChoiceProps {
  name: string;
  value: string | undefined;
  options: Options;
  choose: (value: string) => void;
}

function Choice({ name, value = "", options, choose }: ChoiceProps) {
  // An old link may name a label or a member that is gone, and must not look unfiltered.
  const isListed = value === "" || options.some(([each]) => each === value);
  return (
    <select
      className="input"
      aria-label={`Filter by ${name}`}
      data-chosen={value !== "" || undefined}
      value={value}
      onChange={({ target }) => choose(target.value)}
    >
      <option value="">Any {name}</option>
      {!isListed && <option>{value}</option>}
      {options.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}
