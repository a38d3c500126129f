import "./documents.css";
import { useQuery } from "@tanstack/react-query";
import { readAll } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Pending } from "../ui/Pending.tsx";
import { AttachButton, AttachmentRow } from "./Attachments.tsx";
import { DocumentRow, NewDocument } from "./Documents.tsx";

/** What a ticket holds other than code. */
export function Papers({ ticketId }: { ticketId: number }) {
  const onTicket = { slug: useBoard().slug, id: ticketId };
  const { canEdit } = useMe();
  const documents = useQuery(readAll("listDocuments", onTicket));
  const attachments = useQuery(readAll("listAttachments", onTicket));
  if (!canEdit && documents.data?.length === 0 && attachments.data?.length === 0) return null;

  return (
    <section className="stack papers" aria-label="Documents and files">
      <div className="row">
        <h3 className="grow">Documents and files</h3>
        {canEdit && <NewDocument ticketId={ticketId} />}
        {canEdit && <AttachButton ticketId={ticketId} />}
      </div>
      <ul className="panel rows">
        {documents.data?.map((latest) => (
          <DocumentRow key={latest.name} latest={latest} />
        ))}
        {attachments.data?.map((attachment) => (
          <AttachmentRow key={attachment.id} attachment={attachment} />
        ))}
      </ul>
      <Pending query={documents.isSuccess ? attachments : documents} />
    </section>
  );
}
