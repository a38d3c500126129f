import "./import.css";
import { useQuery } from "@tanstack/react-query";
import { noteHeadings } from "../../protocol/import-words.ts";
import type { BoardImport, ImportNote } from "../../protocol/imports.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Command } from "../ui/Command.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";
import { TrafficFacts } from "../ui/TrafficFacts.tsx";

export function Import() {
  return (
    <>
      <SectionHead title="Import">
        A KittyClaw project comes over as a board of its own. Run again, the import brings what is new, and leaves what
        you have edited or deleted here.
      </SectionHead>
      <Command text="signalbox import kittyclaw" />
      {useMe().isAdmin ? <Standing /> : <p className="soft">Only admins see how an import went.</p>}
    </>
  );
}

function Standing() {
  const query = useQuery(read("getImport", { slug: useBoard().slug }));
  if (query.data === undefined) return <Pending query={query} />;
  if (query.data === null) return <p className="soft">No import made this board, so none will write to it.</p>;
  const { unfinishedSince, traffic, account } = query.data;
  return (
    <>
      {unfinishedSince && (
        <Notice aspect="caution" title="An import has not finished.">
          It began <Time at={unfinishedSince} />. If it has stopped, run it again.
        </Notice>
      )}
      <div className="panel padded">
        <TrafficFacts traffic={traffic} />
      </div>
      {account && <Account {...account} />}
    </>
  );
}

const kinds: ImportNote["kind"][] = ["to-do", "left-out", "changed"];

function Account({ counts, notes }: NonNullable<BoardImport["account"]>) {
  return (
    <>
      <div className="panel padded">
        <table className="import-counts">
          <thead className="soft small">
            <tr>
              <th>In the last import</th>
              <th>Found</th>
              <th>New</th>
            </tr>
          </thead>
          <tbody>
            {counts.map(({ what, found, added }) => (
              <tr key={what}>
                <th scope="row">{what}</th>
                <td>{found.toLocaleString()}</td>
                <td>{added.toLocaleString()}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {kinds.map((kind) => (
        <Notes key={kind} title={noteHeadings[kind]} notes={notes.filter((note) => note.kind === kind)} />
      ))}
    </>
  );
}

function Notes({ title, notes }: { title: string; notes: ImportNote[] }) {
  if (notes.length === 0) return null;
  return (
    <section className="panel padded stack import-notes" aria-label={title}>
      <h3>{title}</h3>
      {notes.map(({ what, items, count }) => (
        <div key={what}>
          {what}
          <ul className="soft small">
            {items.map((item) => (
              <li key={item}>{item}</li>
            ))}
            {count > items.length && <li>and {(count - items.length).toLocaleString()} more</li>}
          </ul>
        </div>
      ))}
    </section>
  );
}
