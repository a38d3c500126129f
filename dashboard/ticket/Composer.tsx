import { useRef, useState } from "react";
import type { Job } from "../../protocol/jobs.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useCommands } from "../commands/registry.ts";
import { MarkdownArea } from "../markdown/MarkdownArea.tsx";
import { useDraft } from "../ui/draft.ts";
import { Form } from "../ui/Form.tsx";
import { foresee } from "./foresee.ts";

export function Composer({ ticket, job }: { ticket: Ticket; job: Job | undefined }) {
  const board = useBoard();
  const [body, keepBody, forgetSent] = useDraft(`${board.slug}/${ticket.id}/comment`);
  const [noteChosen, setNoteChosen] = useState(false);
  const foreseen = foresee(board, ticket, job, body ?? "");
  const note = noteChosen && foreseen !== null;
  const box = useRef<HTMLDivElement>(null);
  const write = () => box.current?.querySelector("textarea")?.focus();
  useCommands("Ticket", [{ title: "Write a comment", key: "m", action: write }], box);

  async function send() {
    await change("createComment", { slug: board.slug, id: ticket.id, body: body ?? "", note });
    forgetSent();
    setNoteChosen(false);
  }

  const aside = (
    <>
      <p className="soft small grow composer-effect" aria-live="polite">
        {note || !foreseen ? "Starts and steers nothing." : foreseen.effect}
      </p>
      {foreseen && (
        <label className="check small">
          <input type="checkbox" checked={note} onChange={({ target }) => setNoteChosen(target.checked)} />
          Just a note
        </label>
      )}
    </>
  );
  return (
    <div ref={box} className="composer">
      <Form submit={note ? "Add note" : (foreseen?.verb ?? "Comment")} onSubmit={send} aside={aside}>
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
