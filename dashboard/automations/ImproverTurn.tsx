import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Finding, ImproverBrief } from "../../protocol/improver.ts";
import { plural } from "../../protocol/words.ts";
import { read } from "../api/queries.ts";
import { runPath, ticketPath, useBoard } from "../board/context.ts";
import { Fold } from "../ui/Fold.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";

const headings: Record<Finding["kind"], string> = {
  correction: "Corrections",
  failure: "Failures",
  score: "Scores",
  denial: "Denials",
  misfire: "Misfired automations",
  wait: "Long waits",
  retry: "Retries",
  cost: "Costs",
};

/** What the improver would be given if it ran now. */
export function ImproverTurn({ brief }: { brief: ImproverBrief }) {
  const turn = useQuery(read("getImproverTurn", { slug: useBoard().slug, brief }));
  if (!turn.data) return <Pending query={turn} />;
  const { since, whyNot, findings, omitted } = turn.data;
  return (
    <section className="panel padded stack" aria-label="The improver's next turn">
      <SectionHead title="The improver's next turn">
        {whyNot ? `It would not run now. ${whyNot}.` : `It would be given ${plural(findings.length, "finding")}.`}{" "}
        {since && (
          <>
            Its last turn was <Time at={since} />.
          </>
        )}
      </SectionHead>
      <ul className="firings">
        {[...Map.groupBy(findings, ({ kind }) => kind)].map(([kind, ofKind], index) => (
          <li key={kind}>
            <Fold summary={`${headings[kind] ?? kind} (${ofKind.length})`} startOpen={index === 0}>
              <ul className="turn-findings stack small">
                {ofKind.map((finding, place) => (
                  <FindingRow key={place} finding={finding} />
                ))}
              </ul>
            </Fold>
          </li>
        ))}
      </ul>
      {omitted > 0 && <p className="soft small">There is no room for {plural(omitted, "older finding")}.</p>}
    </section>
  );
}

function FindingRow({ finding: { agent, ticketId, runId, text } }: { finding: Finding }) {
  const { slug } = useBoard();
  return (
    <li>
      <div className="row">
        {agent && <strong>{agent}</strong>}
        {ticketId !== null && <Link href={ticketPath(slug, ticketId)}>#{ticketId}</Link>}
        {runId && <Link href={runPath(slug, runId)}>Run</Link>}
      </div>
      <p className="soft">{text}</p>
    </li>
  );
}
