/** What the runner, CI and the reviewer said of a change. What was said of another commit is never shown green. */
import type { ReactNode } from "react";
import type { Change, Pull } from "../../protocol/changes.ts";
import type { CheckResult } from "../../protocol/evidence.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { Fold } from "../ui/Fold.tsx";
import { Lamp, type Signal } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Commit } from "./Commit.tsx";
import { verdictSignal } from "./signals.ts";

const ciSignals: Record<Exclude<Pull["ci"], "none">, Signal> = {
  pending: { aspect: "moving", word: "Pending" },
  passed: { aspect: "clear", word: "Passed" },
  failed: { aspect: "stop", word: "Failed" },
};

function checkSignal({ exitCode }: CheckResult): Signal {
  if (exitCode === null) return { aspect: "stop", word: "Stopped" };
  return { aspect: exitCode === 0 ? "clear" : "stop", word: `Exit ${exitCode}` };
}

export function Findings({ change: { head, gate, evidence, review, pull } }: { change: Change }) {
  // Checks that all passed and still do not count: the default branch has moved, or a person asked for them again.
  const awaitsRecheck =
    evidence?.commit === head &&
    evidence.checks.length > 0 &&
    evidence.checks.every(({ exitCode }) => exitCode === 0) &&
    gate.some(({ kind, met }) => kind === "checks" && !met);
  return (
    <>
      {evidence && (
        <Part
          title="Evidence"
          head={head}
          commit={evidence.commit}
          isDue={awaitsRecheck}
          about={
            <>
              , on top of <Commit hash={evidence.base} />
              {!evidence.sandboxed && ", with no sandbox"}
            </>
          }
        >
          {evidence.conflicts.length > 0 && (
            <Notice aspect="stop" title="No check ran, because these files conflict:">
              <pre>{evidence.conflicts.join("\n")}</pre>
            </Notice>
          )}
          {evidence.conflicts.length + evidence.checks.length === 0 && <p className="soft">No check ran.</p>}
          {evidence.checks.map((check, index) => (
            <Finding key={index} signal={checkSignal(check)} subject={<code>{check.command}</code>}>
              <pre className="change-output">{check.output || "It printed nothing."}</pre>
            </Finding>
          ))}
        </Part>
      )}
      {pull && pull.ci !== "none" && (
        <Part title="CI" head={head} commit={pull.commit}>
          <Finding signal={ciSignals[pull.ci]} subject="Its report">
            <pre className="change-output">{pull.ciReport || "Nothing has been reported."}</pre>
          </Finding>
        </Part>
      )}
      {review && (
        <Part title="Verdict" head={head} commit={review.commit}>
          <Finding signal={verdictSignal(review.verdict)} subject={review.reviewer}>
            <Markdown text={review.summary} />
          </Finding>
        </Part>
      )}
    </>
  );
}

interface PartProps {
  title: string;
  head: string;
  commit: string;
  /** It is of the head, but must be done again. */
  isDue?: boolean;
  about?: ReactNode;
  children: ReactNode;
}

function Part({ title, head, commit, isDue, about, children }: PartProps) {
  const stale = commit === head ? isDue && "to be run again" : "of an earlier commit";
  return (
    <section className="change-part" aria-label={title} data-stale={Boolean(stale)}>
      <div className="row">
        <h3>{title}</h3>
        <span className="soft small">
          on <Commit hash={commit} />
          {about}
        </span>
        {stale && <Lamp aspect="caution" word={`Stale: ${stale}`} />}
      </div>
      {children}
    </section>
  );
}

function Finding({ signal, subject, children }: { signal: Signal; subject: ReactNode; children: ReactNode }) {
  const summary = (
    <>
      <span className="grow">{subject}</span>
      <Lamp {...signal} />
    </>
  );
  return <Fold summary={summary}>{children}</Fold>;
}
