import { useState } from "react";
import type { Board, ColumnRole } from "../../protocol/boards.ts";
import type { Job } from "../../protocol/jobs.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { namesMentioned } from "../../protocol/words.ts";
import { change } from "../api/queries.ts";
import { isAgent, roleOf, useBoard } from "../board/context.ts";
import { useDraft } from "../ui/draft.ts";
import { TextArea } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";

const listening: (ColumnRole | null)[] = ["todo", "in-progress", "blocked", "review"];

/** What a comment will set off under the default automations. Null when it only joins the timeline. */
function foresee(board: Board, ticket: Ticket, job: Job | undefined, body: string) {
  const called = [...namesMentioned(body)].filter((name) => isAgent(board, name) && name !== job?.agent);
  if (called.length > 0) {
    const steers = job?.state === "running" ? ` Steers ${job.agent}'s live run.` : "";
    return { verb: "Comment and start", effect: `Starts ${called.join(", ")} on this ticket.${steers}` };
  }
  if (job?.state === "running") return { verb: "Steer", effect: `Steers ${job.agent}'s live run.` };
  if (job) return { verb: "Comment", effect: `${job.agent} will read it when its run starts.` };
  if (!isAgent(board, ticket.assignee) || !listening.includes(roleOf(board, ticket.status))) return null;
  return { verb: "Comment and start", effect: `Starts ${ticket.assignee} on this ticket.` };
}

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
          placeholder={job?.state === "running" ? `Tell ${job.agent} something…` : "Write a comment…"}
          value={body ?? ""}
          onChange={({ target }) => keepBody(target.value)}
        />
      </Form>
    </div>
  );
}
