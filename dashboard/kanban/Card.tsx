import { CalendarClock, CornerDownRight, Link2, ListChecks } from "lucide-react";
import type { Ticket } from "../../protocol/tickets.ts";
import { ReleaseButton } from "../board/Brakes.tsx";
import { isAgent, roleOf, useBoard } from "../board/context.ts";
import { ChangeMark } from "../change/ChangeMark.tsx";
import { useHeardLog } from "../runs/log.ts";
import { jobSignal } from "../runs/signals.ts";
import { describeCall } from "../runs/tool-calls.ts";
import { closingWords, LabelChip, PriorityMark } from "../ticket/marks.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Time } from "../ui/Time.tsx";
import { useCardJob } from "./jobs.ts";

export function Card({ ticket }: { ticket: Ticket }) {
  const board = useBoard();
  const job = useCardJob(ticket.id);
  const { assignee, subTickets, dependsOn, scheduledAt, parentId } = ticket;
  return (
    <>
      <div className="row soft small">
        {ticket.unread && <span className="dot card-unread" title="Unread" />}#{ticket.id}
        <PriorityMark priority={ticket.priority} />
      </div>
      <p className="card-title">{ticket.title}</p>
      <div className="row card-facts soft small">
        {assignee && (
          <span className="card-fact">
            <Avatar kind={isAgent(board, assignee) ? "agent" : "person"} name={assignee} />
            <span className="one-line">{assignee}</span>
          </span>
        )}
        {parentId !== null && (
          <span className="card-fact">
            <CornerDownRight aria-label="Part of" role="img" />#{parentId}
          </span>
        )}
        {subTickets.total > 0 && (
          <span className="card-fact">
            <ListChecks aria-label="Sub-tickets done" role="img" />
            {subTickets.done}/{subTickets.total}
          </span>
        )}
        {dependsOn.length > 0 && (
          <span className="card-fact">
            <Link2 aria-label="Depends on" role="img" />
            <span className="one-line">{dependsOn.map((id) => `#${id}`).join(" ")}</span>
          </span>
        )}
        {scheduledAt && roleOf(board, ticket.status) === "scheduled" && (
          <span className="card-fact">
            <CalendarClock aria-label="Starts" role="img" />
            <Time at={scheduledAt} />
          </span>
        )}
        {ticket.unmerged && !ticket.closing && <ChangeMark ticketId={ticket.id} job={job} />}
        {ticket.labels.map((name) => (
          <LabelChip key={name} name={name} />
        ))}
      </div>
      {ticket.closing && <p className="card-closing soft small">{closingWords(board, ticket)}</p>}
      {job && (
        <div className="card-job small" data-aspect={jobSignal(job).aspect}>
          <Lamp {...jobSignal(job)} />
          {job.waitingFor && <p className="card-wait">{job.waitingFor.message}</p>}
          {job.waitingFor?.brake && <ReleaseButton brake={job.waitingFor.brake} />}
          {job.state === "running" && job.lastRunId && <LatestCall runId={job.lastRunId} />}
        </div>
      )}
    </>
  );
}

function LatestCall({ runId }: { runId: string }) {
  const entry = useHeardLog(runId).findLast(({ kind }) => kind === "tool-call");
  const call = entry && describeCall(entry);
  return (
    call && (
      <p className="one-line">
        {call.tool} {call.subject}
      </p>
    )
  );
}
