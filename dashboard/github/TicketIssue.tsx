import "./github.css";
import { useQuery } from "@tanstack/react-query";
import type { HeldComment } from "../../protocol/issues.ts";
import { change, read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";

export const useIssueOf = (id: number) => useQuery(read("getTicketIssue", { slug: useBoard().slug, id })).data?.issue;

export function TicketIssue({ ticketId }: { ticketId: number }) {
  const issue = useIssueOf(ticketId);
  if (!issue) return null;
  return (
    <section className="stack ticket-issue" aria-label="GitHub issue">
      <p className="soft small">
        From{" "}
        <a href={issue.url} target="_blank" rel="noreferrer">
          GitHub issue #{issue.number}
        </a>
        . {issue.active ? "Comments flow both ways; notes stay here." : "It is no longer followed."}
      </p>
      {issue.error && (
        <Notice aspect="stop" title="The issue is out of step.">
          {issue.error}
        </Notice>
      )}
      {issue.held.map((comment) => (
        <Held key={comment.id} ticketId={ticketId} comment={comment} />
      ))}
    </section>
  );
}

/** As plain text, so that nothing which would reach the agent is hidden from whoever accepts it. */
function Held({ ticketId, comment }: { ticketId: number; comment: HeldComment }) {
  const { login, body, url, createdAt } = comment;
  const address = { slug: useBoard().slug, id: ticketId, commentId: comment.id };
  const { canEdit } = useMe();
  return (
    <article className="panel padded stack" aria-label={`Held comment by ${login}`}>
      <Lamp aspect="caution" word="Untrusted: no agent has seen this" />
      <p className="soft small">
        {login}{" "}
        <a href={url} target="_blank" rel="noreferrer">
          commented on GitHub
        </a>{" "}
        <Time at={createdAt} />
      </p>
      <p className="held-text">{body}</p>
      {canEdit && (
        <div className="form-actions">
          <ActionButton action={() => change("dismissHeldComment", address)}>Dismiss</ActionButton>
          <ActionButton action={() => change("acceptHeldComment", address)}>Pass on to the agent</ActionButton>
        </div>
      )}
    </article>
  );
}
