import "./cycles.css";
import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Link } from "wouter";
import { readCycleExport } from "../../protocol/cycle-words.ts";
import type { CycleKind, CycleStage } from "../../protocol/cycles.ts";
import type { Request } from "../../protocol/operations.ts";
import { api, read, readPages } from "../api/queries.ts";
import { ticketPath, useBoard } from "../board/context.ts";
import { AgentFilter, FilterSelect, SearchFilter, useFilter } from "../ledger/filtering.tsx";
import { ActionButton } from "../ui/Button.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Entry, Group } from "../ui/Group.tsx";
import { MorePages, Pending } from "../ui/Pending.tsx";
import { useParam } from "../ui/param.ts";
import { SectionHead } from "../ui/Sections.tsx";
import { saveFile } from "../ui/save-file.ts";
import { useSettled } from "../ui/settled.ts";
import { Time } from "../ui/Time.tsx";
import { CycleList, cycleSignals } from "./CycleList.tsx";

type Filter = Request<"listRecurringCorrections">;

const RECURRING_SHOWN = 10;
const TICKETS_SHOWN = 8;

const states = Object.fromEntries(Object.entries(cycleSignals).map(([state, { word }]) => [state, word]));
const stages: Record<CycleStage, string> = { spec: "Spec", plan: "Plan", code: "Code" };
const kinds: Record<CycleKind, string> = {
  comment: "Comment",
  review: "Review",
  approval: "Rejected approval",
  reopening: "Reopening",
};

export default function Cycles() {
  const { slug } = useBoard();
  const [words] = useParam("q");
  const chosen = useFilter(["state", "kind", "stage", "agent"]);
  const q = useSettled(words.trim()) || undefined;
  const filter = { slug, q, ...chosen } as Filter;
  const cycles = useInfiniteQuery({ ...readPages("listCycles", filter), placeholderData: keepPreviousData });

  async function save() {
    saveFile(`${slug}-cycles.md`, await readCycleExport((cursor) => api.exportCycles({ ...filter, cursor })));
  }
  const exportButton = (
    <ActionButton icon={Download} action={save}>
      Export
    </ActionButton>
  );

  return (
    <div className="page">
      <SectionHead title="Cycles" action={Boolean(cycles.data?.length) && exportButton}>
        Each time that work came back: what was asked, and what was done about it.
      </SectionHead>
      <search className="cycle-filters">
        <SearchFilter />
        <FilterSelect name="state" label="State" choices={states} />
        <FilterSelect name="kind" label="Cause" choices={kinds} />
        <FilterSelect name="stage" label="Stage" choices={stages} />
        <AgentFilter />
      </search>
      <Recurring filter={filter} />
      {cycles.data?.length === 0 &&
        (q || Object.keys(chosen).length > 0 ? (
          <Empty title="No cycle matches">
            <Link href={`/boards/${slug}/cycles`}>Clear the filters</Link>
          </Empty>
        ) : (
          <Empty title="Nothing has been sent back">
            <p>Comment on an agent's finished work with what should change, and the record of that appears here.</p>
          </Empty>
        ))}
      <CycleList cycles={cycles.data ?? []} />
      <MorePages query={cycles} />
    </div>
  );
}

function Recurring({ filter }: { filter: Filter }) {
  const query = useQuery({ ...read("listRecurringCorrections", filter), placeholderData: keepPreviousData });
  if (query.isError) return <Pending query={query} />;
  return (
    <Group title="Corrections that recur">
      {query.data?.items.slice(0, RECURRING_SHOWN).map(({ asked, count, ticketIds, lesson, lastAt }) => (
        <Entry
          key={asked}
          aspect="caution"
          title={asked}
          detail={
            <>
              {count} times · <Time at={lastAt} /> · {lesson ? `lesson ${lesson.state}` : "no lesson"} ·
              {ticketIds.slice(0, TICKETS_SHOWN).map((id) => (
                <Link key={id} href={ticketPath(filter.slug, id)} className="recurring-ticket">
                  #{id}
                </Link>
              ))}
            </>
          }
        />
      ))}
    </Group>
  );
}
