import "./diff.css";
import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useMemo } from "react";
import { Dialog, Modal, ModalOverlay } from "react-aria-components";
import type { Reply } from "../../../protocol/operations.ts";
import { plural } from "../../../protocol/words.ts";
import { read, change as send } from "../../api/queries.ts";
import { useBoard } from "../../board/context.ts";
import { useMe } from "../../shell/me.ts";
import { useForecast } from "../../ticket/forecast.ts";
import { Button } from "../../ui/Button.tsx";
import { Form } from "../../ui/Form.tsx";
import { Notice } from "../../ui/Notice.tsx";
import { Pending } from "../../ui/Pending.tsx";
import type { OnTicket } from "../Changes.tsx";
import { Commit } from "../Commit.tsx";
import { FileView, LINES_AT_ONCE, RemarkBox } from "./FileView.tsx";
import { type ChangedFile, readFiles } from "./files.ts";
import { keyOf, quote, toComment } from "./remarks.ts";
import { useRemarks } from "./useRemarks.ts";

type Shown = Omit<OnTicket, "job">;

const LINES_OPEN = 1500;

export default function DiffDrawer({ onClose, ...onTicket }: Shown & { onClose: () => void }) {
  const { id, ticketId } = onTicket.change;
  const query = useQuery(read("getDiff", { slug: useBoard().slug, id }));
  return (
    <ModalOverlay className="scrim drawer-scrim" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="drawer">
        <Dialog aria-label={`Diff of #${ticketId}`}>
          <div className="drawer-head">
            <span className="soft">#{ticketId} /</span>
            <strong className="grow">Diff {query.data && <Commit hash={query.data.commit} />}</strong>
            <Button look="quiet" icon={X} label="Close the diff" onClick={onClose} />
          </div>
          <Pending query={query} />
          {query.data && <DiffBody {...onTicket} diff={query.data} />}
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function DiffBody({ change, ticket, diff: { text, omitted, commit } }: Shown & { diff: Reply<"getDiff"> }) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const files = useMemo(() => readFiles(text), [text]);
  const opened = useMemo(() => openAtFirst(files ?? []), [files]);
  const { remarks, write, forget } = useRemarks(`${slug}/${ticket.id}/remarks/${change.id}`);
  const written = [...remarks.values()].filter((remark) => remark.text.trim());
  const outdated = [...remarks.values()].filter((remark) => remark.commit !== commit);

  const content = (
    <div className="diff-files stack">
      {commit !== change.head && (
        <Notice aspect="caution" title="This is the diff of an earlier commit.">
          The runner has not yet checked <Commit hash={change.head} />.
        </Notice>
      )}
      {omitted.length > 0 && (
        <Notice aspect="caution" title="Too large to show, or binary; read these on the branch:">
          <pre>{omitted.join("\n")}</pre>
        </Notice>
      )}
      {outdated.map((remark) => (
        <div key={keyOf(remark)} className="diff-file">
          <pre className="diff-rest">{quote(remark)}</pre>
          <RemarkBox remark={remark} write={write} />
        </div>
      ))}
      {files?.map((file, index) => (
        <FileView
          key={`${index} ${file.path}`}
          {...{ file, commit, remarks }}
          startOpen={opened.has(file)}
          write={canEdit ? write : null}
        />
      ))}
      {files?.length === 0 && omitted.length === 0 && <p className="soft">It changes no file.</p>}
      {!files && <pre>{text}</pre>}
    </div>
  );
  if (!canEdit) return content;

  const body = toComment(written);
  async function submit() {
    if (written.length === 0) throw new Error("There is nothing to send. Choose a line, and write a comment on it.");
    await send("createComment", { slug, id: ticket.id, body });
    forget(written);
  }
  return (
    <div className="diff-review">
      <Form
        submit={written.length > 0 ? `Send ${plural(written.length, "comment")}` : "Send"}
        done="Sent"
        onSubmit={submit}
        aside={
          <p className="soft small grow">
            {written.length > 0 ? <Forecast id={ticket.id} body={body} /> : "Choose a line to comment on it."}
          </p>
        }
      >
        {content}
      </Form>
    </div>
  );
}

const Forecast = ({ id, body }: { id: number; body: string }) => useForecast(id, body).words;

/** As many files as can be drawn without a pause. The rest start folded. */
function openAtFirst(files: ChangedFile[]): Set<ChangedFile> {
  let lines = 0;
  return new Set(
    files.filter((file) => {
      lines += Math.min(file.lines.length, LINES_AT_ONCE);
      return lines <= LINES_OPEN;
    }),
  );
}
