import { useRef, useState } from "react";
import type { Job } from "../../protocol/jobs.ts";
import type { CommentEffect } from "../../protocol/steering.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useCommands } from "../commands/registry.ts";
import { useIssueOf } from "../github/TicketIssue.tsx";
import { MarkdownArea } from "../markdown/MarkdownArea.tsx";
import { useDraft } from "../ui/draft.ts";
import { Form } from "../ui/Form.tsx";
import { useForecast } from "./forecast.ts";

const doesSomething = ({ steers, starts, automationIds }: CommentEffect) =>
  steers !== null || starts.length + automationIds.length > 0;

function verbFor(effect: CommentEffect | undefined): string {
  if (effect?.starts.some(({ jobId }) => jobId === null)) return "Comment and start";
  return effect?.steers ? "Steer" : "Comment";
}

export function Composer({ ticket, job }: { ticket: Ticket; job: Job | undefined }) {
  const board = useBoard();
  const [body, keepBody, forgetSent] = useDraft(`${board.slug}/${ticket.id}/comment`);
  const [note, setNote] = useState(false);
  const { effect, words } = useForecast(ticket.id, body ?? "");
  const issue = useIssueOf(ticket.id);
  const box = useRef<HTMLDivElement>(null);
  const write = () => box.current?.querySelector("textarea")?.focus();
  useCommands("Ticket", [{ title: "Write a comment", key: "m", action: write }], box);

  async function send() {
    await change("createComment", { slug: board.slug, id: ticket.id, body: body ?? "", note });
    forgetSent();
    setNote(false);
  }

  const aside = (
    <>
      <p className="soft small grow composer-effect" aria-live="polite">
        {note ? "Starts and steers nothing." : words}
        {issue?.active && (note ? " Stays off GitHub." : ` Posted on GitHub issue #${issue.number}.`)}
      </p>
      {(note || issue?.active || !effect || doesSomething(effect)) && (
        <label className="check small">
          <input type="checkbox" checked={note} onChange={({ target }) => setNote(target.checked)} />
          Just a note
        </label>
      )}
    </>
  );
  return (
    <div ref={box} className="composer">
      <Form submit={note ? "Add note" : verbFor(effect)} onSubmit={send} aside={aside}>
        <MarkdownArea
          name="body"
          label="Comment"
          hideLabel
          rows={1}
          required
          placeholder={job?.agent && job.state === "running" ? `Tell ${job.agent} something…` : "Write a comment…"}
          value={body ?? ""}
          onText={keepBody}
        />
      </Form>
    </div>
  );
}
