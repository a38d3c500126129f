import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { AuditEntry } from "../../protocol/access.ts";
import { readAll, readPages } from "../api/queries.ts";
import { useBoardOptions } from "../boards/options.ts";
import { Empty } from "../ui/Empty.tsx";
import { type Options, Select } from "../ui/Field.tsx";
import { Fold } from "../ui/Fold.tsx";
import { MorePages } from "../ui/Pending.tsx";
import { useParam } from "../ui/param.ts";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";
import { deedOptions, describeDeed, fieldsOf, inWords } from "./audit-wording.ts";

const dayOf = ({ at }: AuditEntry) => new Date(at).toLocaleDateString("en", { dateStyle: "full" });

export function Audit() {
  const params = { actor: useParam("actor"), board: useParam("board"), operation: useParam("operation") };
  const written = (name: keyof typeof params) => params[name][0] || undefined;
  const filter = { actor: written("actor"), board: written("board"), operation: written("operation") };
  const audit = useInfiniteQuery(readPages("listAudit", filter));

  // The log also knows people who have since been removed.
  const people = useQuery(readAll("listPeople", {})).data ?? [];
  const tokens = useQuery(readAll("listTokens", {})).data ?? [];
  const known = [...people, ...tokens, ...(audit.data?.map(({ actor }) => actor) ?? [])].map(({ name }) => name);
  const actors = [...new Set(known.concat(filter.actor ?? []))].sort().map((name) => [name, name] as const);

  function choice(name: keyof typeof filter, label: string, options: Options) {
    const [value, choose] = params[name];
    return <Select {...{ name, label, options, value }} onChange={({ target }) => choose(target.value)} />;
  }

  return (
    <>
      <SectionHead title="Audit log">Who changed access, policy, agents, alerts and halts, newest first.</SectionHead>
      <div className="workspace-filters">
        {choice("actor", "Who", [["", "Anyone"], ...actors])}
        {choice("board", "Board", useBoardOptions("Any", filter.board))}
        {choice("operation", "What", [["", "Anything"], ...deedOptions])}
      </div>
      {audit.data?.length === 0 && <Empty title="Nothing matches">Try a wider filter.</Empty>}
      {[...Map.groupBy(audit.data ?? [], dayOf)].map(([day, entries]) => (
        <section key={day} className="stack tight" aria-label={day}>
          <h3 className="soft">{day}</h3>
          <ol className="panel rows audit">
            {entries.map((entry) => (
              <AuditRow key={entry.id} entry={entry} />
            ))}
          </ol>
        </section>
      ))}
      <MorePages query={audit} />
    </>
  );
}

function AuditRow({ entry }: { entry: AuditEntry }) {
  const { at, actor, board, credentialId, operation } = entry;
  const { slug: _, ...fields } = fieldsOf(entry);
  const details = { ...fields, operation, credential: credentialId, at: new Date(at).toLocaleString() };
  return (
    <li>
      <Fold
        summary={
          <>
            <span className="grow">
              <strong>{actor.name}</strong> {describeDeed(entry)} {board && <span className="chip">{board}</span>}
            </span>
            <span className="soft small">
              <Time at={at} />
            </span>
          </>
        }
      >
        <dl className="small">
          {Object.entries(details).map(([field, value]) => (
            <div key={field}>
              <dt className="soft">{inWords(field)}</dt>
              <dd>{typeof value === "string" ? value : <code>{JSON.stringify(value)}</code>}</dd>
            </div>
          ))}
        </dl>
      </Fold>
    </li>
  );
}
