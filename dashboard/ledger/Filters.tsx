import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useSearchParams } from "wouter";
import type { JobState } from "../../protocol/jobs.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { TicketPicker } from "../ticket/TicketPicker.tsx";
import { Button } from "../ui/Button.tsx";
import { type Options, Select } from "../ui/Field.tsx";

const names = ["state", "agent", "kind", "automationId", "ticketId"] as const;
type Name = (typeof names)[number];

const states: Record<JobState, string> = {
  ready: "Waiting",
  running: "Running",
  succeeded: "Finished",
  failed: "Failed",
  cancelled: "Cancelled",
};

/** The filters live in the address, so that a link or a reload shows the same jobs. The server judges them. */
export function useFilter() {
  const [search] = useSearchParams();
  const given = names.flatMap((name) => (search.get(name) ? [[name, search.get(name)]] : []));
  return Object.fromEntries(given) as Partial<Record<Name, string>>;
}

export function Filters() {
  const { slug, members } = useBoard();
  const automations = useQuery(read("getAutomations", { slug })).data?.automations ?? [];
  const agents = members.filter(({ kind }) => kind === "agent");
  const filter = useFilter();
  const [, setSearch] = useSearchParams();
  const set = (name: Name, value: string) =>
    setSearch(
      Object.entries({ ...filter, [name]: value }).filter(([, chosen]) => chosen),
      { replace: true },
    );

  function select(name: Name, label: string, known: Record<string, string>) {
    const value = filter[name] ?? "";
    const unlisted: Options = value && !Object.hasOwn(known, value) ? [[value, value]] : [];
    const options: Options = [["", "Any"], ...Object.entries(known), ...unlisted];
    return <Select {...{ name, label, value, options }} onChange={({ target }) => set(name, target.value)} />;
  }
  return (
    <search className="ledger-filters">
      {select("state", "State", states)}
      {select("agent", "Agent", Object.fromEntries(agents.map(({ name }) => [name, name])))}
      {select("kind", "Kind", { agent: "Agent", command: "Command", check: "Check", merge: "Merge or revert" })}
      {select("automationId", "Automation", Object.fromEntries(automations.map(({ id }) => [id, id])))}
      <div className="field">
        <span>Ticket</span>
        {filter.ticketId ? (
          <Button icon={X} label={`Stop showing only #${filter.ticketId}`} onClick={() => set("ticketId", "")}>
            #{filter.ticketId}
          </Button>
        ) : (
          <TicketPicker
            title="Show one ticket's jobs"
            button={{ label: "Any ticket", children: "Any" }}
            pick={async (id) => set("ticketId", String(id))}
          />
        )}
      </div>
    </search>
  );
}
