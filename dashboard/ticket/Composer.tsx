import { useState } from "react";
import type { Job } from "../../protocol/jobs.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useDraft } from "../ui/draft.ts";
import { TextArea } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { foresee } from "./foresee.ts";

export function Composer({ ticket, job }: { ticket: Ticket; job: Job | undefined }) {
  const board = useBoard();
  const [body, keepBody, forgetSent] = useDraft(`${board.slug}/${ticket.id}/comment`);
  const [noteChosen, setNoteChosen] = useState(false);
  const foreseen = foresee(board, ticket, job, body ?? "");
  const note = noteChosen && foreseen !== null;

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
    <div className="composer">
      <Form submit={note ? "Add note" : (foreseen?.verb ?? "Comment")} onSubmit={send} aside={aside}>
        <TextArea
          name="body"
          label="Comment"
          hideLabel
          rows={1}
          required
          placeholder={job?.agent && job.state === "running" ? `Tell ${job.agent} something…` : "Write a comment…"}
          value={body ?? ""}
          onChange={({ target }) => keepBody(target.value)}
        />
      </Form>
    </div>
  );
}
