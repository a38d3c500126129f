import "./approvals.css";
import { Check, X } from "lucide-react";
import type { MouseEvent } from "react";
import { Link } from "wouter";
import type { Approval } from "../../protocol/approvals.ts";
import { limits } from "../../protocol/limits.ts";
import { ticketPath, useBoard } from "../board/context.ts";
import { OpenQuestions } from "../documents/OpenQuestions.tsx";
import { RevisionText } from "../documents/RevisionText.tsx";
import { Markdown } from "../markdown/Markdown.tsx";
import { useMe } from "../shell/me.ts";
import { Button, isSecondClick } from "../ui/Button.tsx";
import { useDraft } from "../ui/draft.ts";
import { Input } from "../ui/Field.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Time } from "../ui/Time.tsx";
import { approvalSignals } from "./signals.ts";
import { type Decision, useDecision } from "./useDecision.ts";

/** `onTicket`: it is shown on its own ticket, so it need not say where it comes from. */
export function ApprovalCard({ approval, onTicket }: { approval: Approval; onTicket?: boolean }) {
  const { slug, name } = useBoard();
  const { canEdit } = useMe();
  const { title, content, state, ticketId, document, askedBy, createdAt, expiresAt } = approval;
  const signal = approvalSignals[state] ?? { aspect: "dark", word: state };
  return (
    <article className="approval panel" data-aspect={signal.aspect} aria-label={title}>
      <div className="stack tight">
        <div className="row small">
          <Lamp {...signal} />
          {!onTicket && (
            <Link href={ticketId === null ? `/boards/${slug}` : ticketPath(slug, ticketId)} className="approval-source">
              {name} {ticketId !== null && `#${ticketId}`}
            </Link>
          )}
        </div>
        <h3>{title}</h3>
        <p className="soft small">
          Asked by {askedBy.name} <Time at={createdAt} />
          {state === "pending" && (
            <>
              {" · "}expires <Time at={expiresAt} />
            </>
          )}
        </p>
      </div>
      {document && ticketId !== null ? (
        <>
          {state === "pending" && document.openQuestions.length > 0 && (
            <OpenQuestions ticketId={ticketId} name={document.name} questions={document.openQuestions} />
          )}
          <RevisionText {...document} ticketId={ticketId} body={content}>
            <strong className="grow">Revision {document.revision}</strong>
          </RevisionText>
        </>
      ) : (
        content && <Markdown text={content} />
      )}
      {state !== "pending" && <Ending approval={approval} />}
      {state === "pending" &&
        (canEdit ? <Answer approval={approval} /> : <p className="soft small">An editor or an admin can answer.</p>)}
    </article>
  );
}

function Ending({ approval: { state, decidedBy, endedAt, note } }: { approval: Approval }) {
  return (
    <p className="approval-ending" role="status">
      {approvalSignals[state]?.word} {decidedBy && `by ${decidedBy.name}`} {endedAt && <Time at={endedAt} />}
      {note ? `: “${note}”` : "."}
      {state === "withdrawn" && " What it asked about has changed or is gone. If it still matters, it is asked afresh."}
    </p>
  );
}

function Answer({ approval }: { approval: Approval }) {
  const [draft, keepDraft] = useDraft(`${approval.board}/approvals/${approval.id}/note`);
  const note = draft ?? "";
  const { run, isPending } = useDecision(approval);
  const decide = (decision: Decision["decision"]) => (event: MouseEvent) =>
    isSecondClick(event) || run({ decision, note: note.trim() || undefined });
  return (
    <div className="approval-answer">
      <Input
        name="note"
        label="Note"
        hideLabel
        placeholder={approval.document ? "To send it back, say what to change" : "A note, if you like"}
        maxLength={limits.reasonChars}
        value={note}
        onChange={({ target }) => keepDraft(target.value)}
      />
      <Button look="danger" icon={X} aria-disabled={isPending} onClick={decide("rejected")}>
        {approval.document && note.trim() ? "Send back" : "Reject"}
      </Button>
      <Button look="primary" icon={Check} aria-disabled={isPending} onClick={decide("approved")}>
        Approve
      </Button>
    </div>
  );
}
