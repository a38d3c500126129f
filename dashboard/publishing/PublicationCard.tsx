import { Pencil } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { limits } from "../../protocol/limits.ts";
import type { Publication } from "../../protocol/publishing.ts";
import { countChars, publicationPath } from "../../protocol/publishing-words.ts";
import { plural } from "../../protocol/words.ts";
import { jobPath, ticketPath } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { sentence } from "../ui/format.ts";
import { Lamp } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";
import { Answers } from "./Answers.tsx";
import { EditItem } from "./ItemForm.tsx";
import { publicationSignal } from "./signals.ts";
import { Verbatim } from "./Verbatim.tsx";

export function PublicationCard({ item }: { item: Publication }) {
  const { id, queue, target, board, ticketId, content, notBefore, state, submittedBy, createdAt } = item;
  const signal = publicationSignal(state);
  return (
    <article className="publication panel" data-aspect={signal.aspect} aria-label={`Item ${id} for ${queue}`}>
      <div className="stack tight">
        <div className="row">
          <Link href={publicationPath(id)} className="grow publication-name">
            {queue} · item {id}
          </Link>
          <span role="status" className="small">
            <Lamp {...signal} />
          </span>
        </div>
        <p className="soft small">
          By {submittedBy.name}{" "}
          {board && ticketId ? (
            <Link href={ticketPath(board, ticketId)}>{`${board} #${ticketId}`}</Link>
          ) : (
            board && `on ${board}`
          )}{" "}
          <Time at={createdAt} /> · {plural(countChars(content), "character")}
          {state === "pending" && ` · goes to ${target}`}
          {notBefore && ` · not before ${inFull(notBefore)}`}
        </p>
      </div>
      <Verbatim item={item} />
      <Standing item={item} />
      {useMe().canEdit && <Controls item={item} />}
    </article>
  );
}

const inFull = (at: string) => new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function Standing({ item }: { item: Publication }) {
  const { state, target, decidedBy, note, plannedAt, waitingFor, releasedAt, error, job } = item;
  const news = [
    plannedAt && `Goes out ${inFull(plannedAt)}`,
    state === "published" && releasedAt && `Went out ${inFull(releasedAt)}`,
    waitingFor?.message,
    decidedBy && `${state === "unknown" || state === "failed" ? "Approved" : "Answered"} by ${decidedBy.name}`,
    note && `“${note}”`,
  ].filter(Boolean);
  return (
    <>
      {news.length > 0 && <p className="soft small">{news.join(" · ")}</p>}
      {error && (
        <Notice aspect={state === "unknown" || state === "failed" ? "stop" : "caution"} title={sentence(error)}>
          {state === "unknown" && "Look whether it is out before you answer. "}
          {(state === "unknown" || state === "failed") && `Sent again, it goes to ${target}. `}
          {job && <Link href={jobPath(job.board, job.id)}>Read the log</Link>}
        </Notice>
      )}
    </>
  );
}

function Controls({ item }: { item: Publication }) {
  const [note, setNote] = useState("");
  return (
    <div className="publication-answers">
      {item.state === "pending" && (
        <Input
          name="note"
          label="Note"
          hideLabel
          placeholder="A note for whoever wrote it"
          maxLength={limits.reasonChars}
          value={note}
          onChange={({ target }) => setNote(target.value)}
        />
      )}
      {["pending", "approved", "failed"].includes(item.state) && (
        <DialogButton wide title={`Edit item ${item.id}`} button={{ icon: Pencil, children: "Edit" }}>
          {(close) => <EditItem item={item} close={close} />}
        </DialogButton>
      )}
      <Answers item={item} note={note} />
    </div>
  );
}
