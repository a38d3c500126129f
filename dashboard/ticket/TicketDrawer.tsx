import { ApprovalCard } from "../approvals/ApprovalCard.tsx";
import { Notice } from "../ui/Notice.tsx";
import { closingWords } from "./marks.tsx";
import "./ticket.css";
import { useQuery } from "@tanstack/react-query";
import { Trash2, X } from "lucide-react";
import { Dialog, Modal, ModalOverlay } from "react-aria-components";
import type { Ticket } from "../../protocol/tickets.ts";
import { isRefusal } from "../api/errors.ts";
import { change, read, readAll, SLOW_POLL_MS } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Changes } from "../change/Changes.tsx";
import { TicketCycles } from "../cycles/TicketCycles.tsx";
import { Papers } from "../documents/Papers.tsx";
import { TicketIssue } from "../github/TicketIssue.tsx";
import { ProposedOnTicket } from "../lessons/ProposedOnTicket.tsx";
import { TicketPublications } from "../publishing/TicketPublications.tsx";
import { currentJob, leadingRun } from "../runs/signals.ts";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { ConfirmButton } from "../ui/Dialog.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Composer } from "./Composer.tsx";
import { EditableText } from "./EditableText.tsx";
import { Properties } from "./Properties.tsx";
import { Relations } from "./Relations.tsx";
import { Timeline } from "./Timeline.tsx";
import { Work } from "./Work.tsx";

export default function TicketDrawer({ id, onClose }: { id: number; onClose: () => void }) {
  const { slug, name } = useBoard();
  const { canEdit } = useMe();
  const query = useQuery(read("getTicket", { slug, id }));
  const gone = isRefusal(query.error, "not-found") || isRefusal(query.error, "invalid-input");
  const ticket = gone ? undefined : query.data;

  return (
    <ModalOverlay className="scrim drawer-scrim" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="drawer">
        <Dialog aria-label={`Ticket #${id}`}>
          {ticket && <title>{`#${id} ${ticket.title} · ${name}`}</title>}
          <div className="drawer-head">
            <span className="soft one-line">{name} /</span>
            <strong className="grow">{ticket && `#${id}`}</strong>
            {ticket && canEdit && (
              <ConfirmButton
                button={{ look: "quiet", icon: Trash2, label: "Delete ticket" }}
                question={`Delete #${id}?`}
                consequence="Its comments, documents and files go with it and its jobs are cancelled. Its sub-tickets and its branch stay."
                verb="Delete"
                action={() => change("deleteTicket", { slug, id }).then(onClose)}
              />
            )}
            <Button look="quiet" icon={X} label="Close" onClick={onClose} />
          </div>
          {ticket && <TicketBody key={id} ticket={ticket} />}
          {gone && <Empty title="There is no such ticket">It may have been deleted.</Empty>}
          {!ticket && !gone && <Pending query={query} />}
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function TicketBody({ ticket }: { ticket: Ticket }) {
  const board = useBoard();
  const { slug } = board;
  const { canEdit } = useMe();
  const approvals = useQuery(readAll("listApprovals", { slug, ticketId: ticket.id, state: "pending" }));
  const jobs = useQuery({ ...readAll("listJobs", { slug, ticketId: ticket.id }), refetchInterval: SLOW_POLL_MS });
  const runs = useQuery(readAll("listRuns", { slug, ticketId: ticket.id }));
  const job = currentJob(jobs.data ?? []);
  return (
    <div className="ticket">
      <div className="ticket-main">
        <EditableText ticket={ticket} field="title" />
        {approvals.data?.map((approval) => (
          <ApprovalCard key={approval.id} approval={approval} onTicket />
        ))}
        {approvals.isError && <Pending query={approvals} />}
        {runs.data?.some(({ proposedLessonId }) => proposedLessonId !== null) && (
          <ProposedOnTicket ticketId={ticket.id} />
        )}
        <TicketPublications ticketId={ticket.id} />
        <Changes ticket={ticket} job={job} />
        {ticket.closing && <Notice aspect="moving" title={`${closingWords(board, ticket)}.`} />}
        <EditableText ticket={ticket} field="description" />
        <TicketIssue ticketId={ticket.id} />
        {(canEdit || ticket.acceptanceCriteria) && (
          <section aria-label="Acceptance criteria">
            <h3>Acceptance criteria</h3>
            <EditableText ticket={ticket} field="acceptanceCriteria" />
          </section>
        )}
        <Papers ticketId={ticket.id} />
        {jobs.data && runs.data ? (
          <Work ticket={ticket} jobs={jobs.data} runs={runs.data} />
        ) : (
          <Pending query={jobs.data ? runs : jobs} />
        )}
        <TicketCycles ticketId={ticket.id} />
      </div>
      <div className="ticket-side">
        <Properties ticket={ticket} />
        <Relations ticket={ticket} />
      </div>
      <Timeline ticket={ticket} shownRun={leadingRun(runs.data ?? [])} />
      {canEdit && <Composer ticket={ticket} job={job} />}
    </div>
  );
}
