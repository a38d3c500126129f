/** Filters live in the address, so that a link or a reload shows the same list. The server judges them. */
import "./filtering.css";
import { X } from "lucide-react";
import { useSearchParams } from "wouter";
import { limits } from "../../protocol/limits.ts";
import { useBoard } from "../board/context.ts";
import { TicketPicker } from "../ticket/TicketPicker.tsx";
import { Button } from "../ui/Button.tsx";
import { Input, type Options, Select } from "../ui/Field.tsx";
import { useParam } from "../ui/param.ts";

export function useFilter<Name extends string>(names: Name[]) {
  const [search] = useSearchParams();
  const given = names.flatMap((name) => (search.get(name) ? [[name, search.get(name)]] : []));
  return Object.fromEntries(given) as Partial<Record<Name, string>>;
}

export function SearchFilter() {
  const [typed, set] = useParam("q");
  return (
    <Input
      name="q"
      label="Search"
      type="search"
      maxLength={limits.searchChars}
      value={typed}
      onChange={({ target }) => set(target.value)}
    />
  );
}

export function FilterSelect(props: { name: string; label: string; choices: Record<string, string> }) {
  const { name, label, choices } = props;
  const [value, set] = useParam(name);
  const unlisted: Options = value && !Object.hasOwn(choices, value) ? [[value, value]] : [];
  const options: Options = [["", "Any"], ...Object.entries(choices), ...unlisted];
  return <Select {...{ name, label, value, options }} onChange={({ target }) => set(target.value)} />;
}

export function AgentFilter() {
  const agents = useBoard().members.filter(({ kind }) => kind === "agent");
  return (
    <FilterSelect name="agent" label="Agent" choices={Object.fromEntries(agents.map(({ name }) => [name, name]))} />
  );
}

export function TicketFilter({ title }: { title: string }) {
  const [ticketId, set] = useParam("ticketId");
  return (
    <div className="field ticket-filter">
      <span>Ticket</span>
      {ticketId ? (
        <Button icon={X} label={`Stop showing only #${ticketId}`} onClick={() => set("")}>
          #{ticketId}
        </Button>
      ) : (
        <TicketPicker
          title={title}
          button={{ label: "Any ticket", children: "Any" }}
          pick={async (id) => set(String(id))}
        />
      )}
    </div>
  );
}
