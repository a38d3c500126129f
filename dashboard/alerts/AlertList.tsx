import "../ui/group.css";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Link, useSearchParams } from "wouter";
import type { Alert, AlertState } from "../../protocol/alerts.ts";
import type { Severity } from "../../protocol/boards.ts";
import { readPages } from "../api/queries.ts";
import { useBoardOptions } from "../boards/options.ts";
import { Command } from "../ui/Command.tsx";
import { Empty } from "../ui/Empty.tsx";
import { type Options, Select } from "../ui/Field.tsx";
import { LampGlass } from "../ui/Lamp.tsx";
import { MorePages, Pending } from "../ui/Pending.tsx";
import { AlertActions } from "./AlertActions.tsx";
import { polled } from "./polling.ts";
import { severityOptions } from "./Scope.tsx";
import { Sightings, Standing } from "./Standing.tsx";
import { alertSignal } from "./signals.ts";

interface Filter {
  state?: AlertState;
  severity?: Severity;
  board?: string;
}

const stateOptions: Options = [
  ["", "Any"],
  ["firing", "Firing"],
  ["acknowledged", "Acknowledged"],
  ["snoozed", "Snoozed"],
  ["resolved", "Resolved"],
];

/** The filters live in the address, so that a link or a reload shows the same alerts. */
function useFilter() {
  const [search, setSearch] = useSearchParams();
  const written = (name: keyof Filter) => search.get(name)?.toLowerCase() || undefined;
  const among = (name: keyof Filter, options: Options) => options.find(([value]) => value === written(name))?.[0];
  const filter = {
    state: among("state", stateOptions),
    severity: among("severity", severityOptions),
    board: written("board"),
  } as Filter;

  function setFilter(name: string, value: string) {
    setSearch(
      Object.entries({ ...filter, [name]: value }).filter(([, chosen]) => chosen),
      { replace: true },
    );
  }
  return [filter, setFilter] as const;
}

/** Each severity is read apart, so that no flood of warnings pushes a critical alert onto a later page. */
function useGroup(title: string, filter: Filter, group: Filter) {
  const isOpen = group.state !== "resolved";
  const stateFits = !filter.state || (filter.state !== "resolved") === isOpen;
  const enabled = stateFits && (!filter.severity || !group.severity || filter.severity === group.severity);
  const input = { ...filter, ...group, open: isOpen, limit: 25 };
  const query = useInfiniteQuery({ ...readPages("listAlerts", input), ...polled, enabled });
  return enabled ? [{ title, isOpen, query }] : [];
}

export function AlertList() {
  const [filter, setFilter] = useFilter();
  const boardOptions = useBoardOptions("Any", filter.board);
  const groups = [
    ...useGroup("Critical", filter, { severity: "critical" }),
    ...useGroup("Warning", filter, { severity: "warning" }),
    ...useGroup("Info", filter, { severity: "info" }),
    ...useGroup("Resolved", filter, { state: "resolved" }),
  ];
  const unread = groups.find(({ query }) => !query.data);
  const filled = groups.filter(({ query }) => query.data?.length || (query.data && query.error));
  const isFiltered = Object.values(filter).some(Boolean);
  const isCalm = !unread && !isFiltered && !filled.some(({ isOpen }) => isOpen);

  const select = (name: keyof Filter, label: string, options: Options) => (
    <Select
      {...{ name, label, options }}
      value={filter[name] ?? ""}
      onChange={(event) => setFilter(name, event.target.value)}
    />
  );
  return (
    <>
      <search className="alert-filters">
        {select("state", "State", stateOptions)}
        {select("severity", "Severity", severityOptions)}
        {select("board", "Board", boardOptions)}
      </search>
      {unread && <Pending query={unread.query} />}
      {isCalm && <NoOpenAlerts />}
      {!unread && isFiltered && filled.length === 0 && (
        <Empty title="No alert matches">
          <Link href="/alerts">Clear the filters</Link>
        </Empty>
      )}
      {filled.map(({ title, query }) => (
        <section key={title} className="group" aria-label={title}>
          <h2>{title}</h2>
          <ul className="panel rows">
            {query.data?.map((alert) => (
              <AlertRow key={alert.id} alert={alert} />
            ))}
          </ul>
          <MorePages query={query} />
        </section>
      ))}
    </>
  );
}

function NoOpenAlerts() {
  return (
    <Empty title="No alert is open">
      <p>
        Failed jobs and monitors report here by themselves, and a script can too. A critical alert reaches you through
        your <Link href="/alerts/channels">channels</Link>.
      </p>
      <Command text='signalbox alert "Backup failed" --severity critical' />
    </Empty>
  );
}

function AlertRow({ alert }: { alert: Alert }) {
  return (
    <li className="alert-row">
      <div className="grow">
        <Link href={`/alerts/${alert.id}`} className="alert-link">
          <LampGlass aspect={alertSignal(alert).aspect} />
          <strong>{alert.title}</strong>
        </Link>
        <p className="soft">
          <Standing alert={alert} />
        </p>
        <p className="soft small">
          <Sightings alert={alert} />
        </p>
      </div>
      <AlertActions alert={alert} />
    </li>
  );
}
