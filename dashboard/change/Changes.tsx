import "./change.css";
import { useQuery } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import type { Change } from "../../protocol/changes.ts";
import type { Job } from "../../protocol/jobs.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { plural } from "../../protocol/words.ts";
import { readAll, SLOW_POLL_MS } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Fold } from "../ui/Fold.tsx";
import { sentence } from "../ui/format.ts";
import { Lamp } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Commit } from "./Commit.tsx";
import { Controls } from "./Controls.tsx";
import { Findings } from "./Findings.tsx";
import { Gate } from "./Gate.tsx";
import { Progress } from "./Progress.tsx";
import { changeSignal } from "./signals.ts";

export interface OnTicket {
  change: Change;
  ticket: Ticket;
  /** The ticket's current one. */
  job: Job | undefined;
}

export function Changes({ ticket, job }: Omit<OnTicket, "change">) {
  const input = { slug: useBoard().slug, ticketId: ticket.id };
  const query = useQuery({ ...readAll("listChanges", input), refetchInterval: SLOW_POLL_MS });
  const [latest, ...earlier] = query.data ?? [];
  const failure = query.isError && <Pending query={query} />;
  if (!latest) return failure;
  return (
    <section className="stack tight" aria-label="Change" data-stale={query.isError}>
      {failure}
      <ChangeCard key={latest.id} change={latest} ticket={ticket} job={job} startOpen={latest.state !== "closed"} />
      {earlier.length > 0 && (
        <Fold summary={<span className="soft">{plural(earlier.length, "earlier change")}</span>}>
          <div className="stack tight">
            {earlier.map((change) => (
              <ChangeCard key={change.id} change={change} ticket={ticket} job={job} startOpen={false} />
            ))}
          </div>
        </Fold>
      )}
    </section>
  );
}

function ChangeCard({ change, ticket, job, startOpen }: OnTicket & { startOpen: boolean }) {
  const { branch, head, state, setback, repairs } = change;
  const signal = changeSignal(change, job);
  const summary = (
    <span className="row grow change-head">
      <Lamp {...signal} />
      <span className="soft small">
        <code>{branch}</code> at <Commit hash={head} />
        {repairs > 0 && ` · ${plural(repairs, "repair")}`}
      </span>
    </span>
  );
  return (
    <article className="change" data-aspect={signal.aspect} aria-label={`Change on ${branch}`}>
      <Fold summary={summary} startOpen={startOpen}>
        <div className="stack change-body">
          {setback && (
            <Notice aspect="stop" title={`The ${state === "open" ? "merge" : "revert"} did not happen.`}>
              {sentence(setback)}
            </Notice>
          )}
          <Progress change={change} />
          <Gate change={change} />
          <Controls change={change} ticket={ticket} job={job} />
          <Findings change={change} />
          <Links change={change} />
        </div>
      </Fold>
    </article>
  );
}

function Links({ change: { pull, preview, head } }: { change: Change }) {
  const isCurrent = preview?.commit === head && preview.isReady;
  const links = Object.entries({
    [`Pull request #${pull?.number}`]: pull?.url,
    CI: pull?.url && pull.ci !== "none" && `${pull.url}/checks`,
    [isCurrent ? "Preview" : "Preview, not yet of this commit"]: preview?.url,
  });
  return (
    <div className="row change-links">
      {links.map(
        ([name, href]) =>
          href && (
            <a key={name} className="button" data-look="quiet" href={href} target="_blank" rel="noopener noreferrer">
              <ExternalLink />
              {name}
            </a>
          ),
      )}
    </div>
  );
}
