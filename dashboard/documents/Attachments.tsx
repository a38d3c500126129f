import { useMutation } from "@tanstack/react-query";
import { Download, File as FileIcon, Paperclip, Trash2 } from "lucide-react";
import { attachmentPath } from "../../protocol/attachment-links.ts";
import type { Attachment } from "../../protocol/documents.ts";
import { fileSize } from "../../protocol/words.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ConfirmButton } from "../ui/Dialog.tsx";
import { Time } from "../ui/Time.tsx";
import { toastError } from "../ui/toast.ts";
import { FileButton } from "./FileButton.tsx";
import { uploadEach } from "./upload.ts";

export function AttachmentRow({ attachment }: { attachment: Attachment }) {
  const { id, name, mediaType, sizeBytes, author, createdAt } = attachment;
  const { slug } = useBoard();
  const url = attachmentPath(slug, id);
  const isImage = mediaType.startsWith("image/");
  return (
    <li>
      {isImage ? <img className="paper-mark" src={url} alt="" loading="lazy" /> : <FileIcon className="paper-mark" />}
      <div className="grow">
        <a className="row-link paper-name" href={url} {...(isImage ? { target: "_blank" } : { download: name })}>
          {name}
        </a>
        <p className="soft small">
          {fileSize(sizeBytes)} · {author.name} · <Time at={createdAt} />
        </p>
      </div>
      <a className="button" data-look="quiet" data-icon-only href={url} download={name} aria-label={`Download ${name}`}>
        <Download />
      </a>
      {useMe().canEdit && (
        <ConfirmButton
          button={{ look: "quiet", icon: Trash2, label: `Delete ${name}` }}
          question={`Delete ${name}?`}
          consequence="The board keeps no copy."
          verb="Delete"
          action={() => change("deleteAttachment", { slug, id })}
        />
      )}
    </li>
  );
}

export function AttachButton({ ticketId: id }: { ticketId: number }) {
  const { slug } = useBoard();
  const { mutate, isPending } = useMutation({
    mutationFn: (files: File[]) => uploadEach(files, (file) => change("createAttachment", { slug, id, ...file })),
    onError: toastError,
  });
  return (
    <FileButton look="quiet" icon={Paperclip} label="Attach files" onFiles={mutate}>
      {isPending && "Uploading…"}
    </FileButton>
  );
}
