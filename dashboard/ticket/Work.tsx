import { Play, RotateCw } from "lucide-react";
import type { Job } from "../../protocol/jobs.ts";
import type { Run } from "../../protocol/runs.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { DAY } from "../../protocol/time.ts";
import { change } from "../api/queries.ts";
import { isAgent, roleOf, useBoard } from "../board/context.ts";
import { StopButton, Waiting } from "../ledger/Waiting.tsx";
import { RunCard } from "../runs/RunCard.tsx";
import { currentJob, leadingRun } from "../runs/signals.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";

/** What agents are doing about a ticket, and have done. Jobs and runs come newest first. */
export function Work({ ticket, jobs, runs }: { ticket: Ticket; jobs: Job[]; runs: Run[] }) {
  const board = useBoard();
  const { slug } = board;
  const { canEdit } = useMe();
  const job = currentJob(jobs);
  const leading = leadingRun(runs);
  const hasAgent = isAgent(board, ticket.assignee);
  const delayed = job?.waitingFor?.kind === "backoff" || job?.waitingFor?.kind === "deferred";
  const usageHalt = job?.state === "ready" && board.halts.some(({ source }) => source === "usage-limit");
  const canStart = job ? delayed || usageHalt : hasAgent && roleOf(board, ticket.status) !== "done";
  const todo = board.columns.find(({ role }) => role === "todo")?.name;
  const { historyDays } = board.policy;
  const mayHaveHadRuns = Date.parse(ticket.createdAt) < Date.now() - historyDays * DAY;

  return (
    <section className="stack work" aria-label="Runs">
      <div className="row">
        <h3 className="grow">Runs</h3>
        {canEdit && canStart && (
          <ActionButton
            icon={jobs.length > 0 ? RotateCw : Play}
            action={() => change("retryTicket", { slug, id: ticket.id })}
          >
            {job ? "Retry now" : jobs.length > 0 ? "Retry" : "Start now"}
          </ActionButton>
        )}
        {job && <StopButton job={job} />}
      </div>
      {jobs.map((each) => each.state === "ready" && <Waiting key={each.id} job={each} />)}
      {!job && runs.length === 0 && (
        <p className="soft">
          {mayHaveHadRuns ? `None in the last ${historyDays} days, and older ones are not kept.` : "None yet."}{" "}
          {hasAgent
            ? `${ticket.assignee} starts when the ticket arrives in ${todo}.`
            : `To start one, assign the ticket to an agent and move it to ${todo}.`}
        </p>
      )}
      {runs.map((run) => (
        <RunCard key={`${run.id}/${run === leading}`} run={run} startOpen={run === leading} />
      ))}
    </section>
  );
}
