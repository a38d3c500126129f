import { routes } from "virtual:routes";
import { useMutation } from "@tanstack/react-query";
import { Download, File as FileIcon, Paperclip, Trash2 } from "lucide-react";
import { useRef } from "react";
import type { Attachment } from "../../protocol/documents.ts";
import { limits } from "../../protocol/limits.ts";
import { fileSize } from "../../protocol/words.ts";
import { explain } from "../api/errors.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { ConfirmButton } from "../ui/Dialog.tsx";
import { Time } from "../ui/Time.tsx";
import { toastError } from "../ui/toast.ts";

export function AttachmentRow({ attachment }: { attachment: Attachment }) {
  const { id, name, mediaType, sizeBytes, author, createdAt } = attachment;
  const { slug } = useBoard();
  const url = `/api/v1${routes.getAttachmentContent.path.replace("{slug}", slug).replace("{id}", String(id))}`;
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
  const picker = useRef<HTMLInputElement>(null);

  async function attach(file: File) {
    if (file.size > limits.attachmentBytes) throw new Error(`It is larger than ${fileSize(limits.attachmentBytes)}.`);
    await change("createAttachment", { slug, id, name: file.name, content: new Uint8Array(await file.arrayBuffer()) });
  }

  const { mutate, isPending } = useMutation({
    async mutationFn(files: File[]) {
      const failures: string[] = [];
      for (const file of files) {
        await attach(file).catch((error: Error) => failures.push(`${file.name} was not attached. ${explain(error)}`));
      }
      if (failures.length > 0) throw new Error(failures.join("\n"));
    },
    onError: toastError,
  });

  return (
    <>
      <Button look="quiet" icon={Paperclip} label="Attach files" onClick={() => picker.current?.click()}>
        {isPending && "Uploading…"}
      </Button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          mutate([...(target.files ?? [])]);
          // Or choosing the same file again would be no change.
          target.value = "";
        }}
      />
    </>
  );
}
