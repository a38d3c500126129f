import { useQuery } from "@tanstack/react-query";
import type { JobState } from "../../protocol/jobs.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { AgentFilter, FilterSelect, TicketFilter } from "./filtering.tsx";

const states: Record<JobState, string> = {
  ready: "Waiting",
  running: "Running",
  succeeded: "Finished",
  failed: "Failed",
  cancelled: "Cancelled",
};

const kinds = { agent: "Agent", command: "Command", check: "Check", merge: "Merge or revert" };

export function Filters() {
  const automations = useQuery(read("getAutomations", { slug: useBoard().slug })).data?.automations ?? [];
  return (
    <search className="ledger-filters">
      <FilterSelect name="state" label="State" choices={states} />
      <AgentFilter />
      <FilterSelect name="kind" label="Kind" choices={kinds} />
      <FilterSelect
        name="automationId"
        label="Automation"
        choices={Object.fromEntries(automations.map(({ id }) => [id, id]))}
      />
      <TicketFilter title="Show one ticket's jobs" />
    </search>
  );
}
