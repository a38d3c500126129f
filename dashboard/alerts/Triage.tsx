import { ArrowRight } from "lucide-react";
import { lazy, Suspense } from "react";
import { Link } from "wouter";
import type { Alert } from "../../protocol/alerts.ts";
import { ticketPath } from "../board/context.ts";
import { Loading } from "../ui/Pending.tsx";

/** Markdown is the heaviest code on the page, and the buttons should not wait for it. */
const Diagnosis = lazy(() => import("./Diagnosis.tsx"));

export function Triage({ alert: { triage, decision } }: { alert: Alert }) {
  const isUnderWay = decision.kind === "triage";
  // A triage that never began is in the history, with the reason.
  if (!triage || (triage.ticketId === null && !isUnderWay)) return null;
  const { board, ticketId, diagnosis } = triage;
  return (
    <section className="stack tight" aria-label="Diagnosis">
      <h2>Diagnosis</h2>
      <div className="panel padded stack">
        {diagnosis ? (
          <Suspense fallback={<Loading />}>
            <Diagnosis slug={board} text={diagnosis} />
          </Suspense>
        ) : (
          <p className="soft">{isUnderWay ? "None yet. The triage agent has been asked." : "Triage has given none."}</p>
        )}
        {ticketId !== null && (
          <Link href={ticketPath(board, ticketId)} className="alert-subject">
            Triage ticket #{ticketId} on {board} <ArrowRight />
          </Link>
        )}
      </div>
    </section>
  );
}
