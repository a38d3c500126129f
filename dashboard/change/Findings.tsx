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

export function Findings({ change: { head, evidence, review, pull } }: { change: Change }) {
  return (
    <>
      {evidence && (
        <Part
          title="Evidence"
          head={head}
          commit={evidence.commit}
          about={
            <>
              , merged into <Commit hash={evidence.base} />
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
  about?: ReactNode;
  children: ReactNode;
}

function Part({ title, head, commit, about, children }: PartProps) {
  return (
    <section className="change-part" aria-label={title} data-stale={commit !== head}>
      <div className="row">
        <h3>{title}</h3>
        <span className="soft small">
          on <Commit hash={commit} />
          {about}
        </span>
        {commit !== head && <Lamp aspect="caution" word="Stale: of an earlier commit" />}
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
