import { GitBranch } from "lucide-react";
import { findReason } from "../../protocol/reasons.ts";
import type { Push, Report, Run } from "../../protocol/runs.ts";
import { plural } from "../../protocol/words.ts";
import { useBoard } from "../board/context.ts";
import { GivenLessons } from "../lessons/GivenLessons.tsx";
import { Markdown } from "../markdown/Markdown.tsx";
import { CopyButton } from "../ui/Command.tsx";
import { billingNote, duration, shortCommit, usd } from "../ui/format.ts";
import { Lamp } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Elapsed } from "../ui/Time.tsx";
import { runSignal } from "./signals.ts";

export function RunCost({ run: { state, costUsd, budgetUsd } }: { run: Run }) {
  const { policy } = useBoard();
  if (costUsd !== null) return `${usd(costUsd)}${billingNote(policy)}`;
  return `${state === "running" ? "" : "Cost unknown, "}${usd(budgetUsd)} reserved`;
}

export function RunLength({ run: { startedAt, endedAt } }: { run: Run }) {
  return endedAt ? duration(Date.parse(endedAt) - Date.parse(startedAt)) : <Elapsed since={startedAt} />;
}

export function Outcome({ run }: { run: Run }) {
  const cause = findReason(run.reason)?.cause;
  const concerns = run.report?.concerns ?? [];
  return (
    <>
      {run.reason && (
        <Notice
          aspect={runSignal(run).aspect}
          title={cause ? `The run ended because ${cause}.` : `The run ended: ${run.reason.replaceAll("-", " ")}.`}
        >
          {run.advice}
        </Notice>
      )}
      {/* With a reason or without an agent, the summary is a program's output and not an agent's Markdown. */}
      {run.summary && (run.reason || !run.agent ? <pre>{run.summary}</pre> : <Markdown text={run.summary} />)}
      {run.report?.scores?.length ? <Scores scores={run.report.scores} /> : null}
      {run.change && <ChangeLine change={run.change} />}
      {[...new Set(concerns)].map((concern) => (
        <Notice key={concern} aspect="caution" title="Concern:">
          {concern}
        </Notice>
      ))}
      {run.denials.length > 0 && (
        <Notice aspect="caution" title={`${plural(run.denials.length, "tool call")} denied.`}>
          If the agent needs more, widen its profile in the board's settings.
          <pre>{run.denials.map(({ tool, input }) => `${tool} ${input}`).join("\n")}</pre>
        </Notice>
      )}
      {run.lateResult && (
        <Notice aspect="dark" title="Reported after the lease had ended:">
          {run.lateResult}
        </Notice>
      )}
      <GivenLessons run={run} />
      {run.sandboxed === false && <Lamp aspect="caution" word="Not in the sandbox" />}
    </>
  );
}

function Scores({ scores }: Required<Pick<Report, "scores">>) {
  return (
    <ul className="scores" aria-label="Scores">
      {scores.map(({ criterion, score, why }) => (
        <li key={criterion} data-aspect={score >= 4 ? "clear" : score === 3 ? "caution" : "stop"}>
          <strong className="score">{score}/5</strong>
          <span>
            <strong>{criterion}</strong> <span className="soft">{why}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}

function ChangeLine({ change }: { change: Push }) {
  return (
    <div className="run-change row">
      <GitBranch />
      <code>{change.branch}</code>
      <CopyButton text={change.branch} label="Copy the branch's name" />
      <span className="soft small">
        <code title={change.commit}>{shortCommit(change.commit)}</code> · {plural(change.commits, "commit")} ·{" "}
        {plural(change.files, "file")} <ins>+{change.additions}</ins> <del>−{change.deletions}</del>
      </span>
    </div>
  );
}
