import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import type { BoardProblem, Severity } from "../../protocol/boards.ts";
import { plural } from "../../protocol/words.ts";
import { change, read } from "../api/queries.ts";
import { RegressionRemedy } from "../change/RegressionRemedy.tsx";
import { Button } from "../ui/Button.tsx";
import { sentence } from "../ui/format.ts";
import type { Aspect } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { brakeOf, ReleaseButton } from "./Brakes.tsx";
import { ticketPath, useBoard } from "./context.ts";
import { HaltNotice } from "./Halts.tsx";

const aspects: Record<Severity, Aspect> = { info: "dark", warning: "caution", critical: "stop" };
const PROBLEMS_SHOWN = 2;

/** The rest may be pages of output, and the ticket has it. */
const gist = (detail: string) => detail.split("\n", 1)[0];

/** A brake comes before other warnings, since one press ends it. */
const urgency = (problem: BoardProblem) => (problem.severity === "critical" ? 2 : brakeOf(problem) ? 1 : 0);

export function Banners({ offline, withTroubles }: { offline: boolean; withTroubles: boolean }) {
  const { slug, halts } = useBoard();
  return (
    <section className="banners" aria-label="Notices" aria-live="polite">
      {offline && (
        <Notice aspect="caution" title="Offline.">
          What you see may be out of date. Reconnecting…
        </Notice>
      )}
      {halts.map((halt) => (
        <HaltNotice
          key={halt.source}
          halt={halt}
          remedy={halt.ticketId ? <RegressionRemedy ticketId={halt.ticketId} /> : null}
          resume={() => (halt.source === "workspace" ? change("resumeWorkspace", {}) : change("resumeBoard", { slug }))}
        />
      ))}
      {withTroubles && <Problems />}
      {withTroubles && <RunnerTroubles />}
    </section>
  );
}

function Problems() {
  const { problems } = useBoard();
  const [all, setAll] = useState(false);
  const worstFirst = problems.toSorted((a, b) => urgency(b) - urgency(a));
  const more = problems.length - PROBLEMS_SHOWN;
  return (
    <>
      {worstFirst.slice(0, all ? undefined : PROBLEMS_SHOWN).map((problem) => (
        <Problem key={problem.key} problem={problem} />
      ))}
      {more > 0 && (
        <Button look="quiet" onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show ${plural(more, "more problem")}`}
        </Button>
      )}
    </>
  );
}

function Problem({ problem }: { problem: BoardProblem }) {
  const { slug } = useBoard();
  const { severity, title, detail, ticketId } = problem;
  const brake = brakeOf(problem);
  return (
    <Notice
      aspect={aspects[severity] ?? "caution"}
      title={sentence(title)}
      action={brake && <ReleaseButton brake={brake} />}
    >
      {ticketId === null ? (
        detail
      ) : (
        <>
          <span className="wide-only">{gist(detail)} </span>
          <Link href={ticketPath(slug, ticketId)}>Open #{ticketId}</Link>
        </>
      )}
    </Notice>
  );
}

function RunnerTroubles() {
  const { slug, runnersOnline } = useBoard();
  const runners = useQuery(read("listRunners", { slug })).data?.items ?? [];
  const exposed = runners.filter(({ state, details }) => state === "online" && details?.sandbox.on === false);
  const href = `/boards/${slug}/runners`;
  return (
    <>
      {runnersOnline === 0 && (
        <Notice aspect="caution" title="No runner is online,">
          so no agent can start. <Link href={href}>{runners.length > 0 ? "See the runners" : "Attach a runner"}</Link>
        </Notice>
      )}
      {exposed.length > 0 && (
        <Notice aspect="caution" title={`The sandbox is off on ${exposed.map(({ name }) => name).join(", ")}.`}>
          <span className="wide-only">Agents' commands can reach all that the runner's user can. </span>
          <Link href={href}>See why</Link>
        </Notice>
      )}
    </>
  );
}
