import "./markdown.css";
import { useMutation } from "@tanstack/react-query";
import { ImagePlus } from "lucide-react";
import { type ComponentProps, useEffect, useRef, useState } from "react";
import { attachmentPath, attachmentsLinked } from "../../protocol/attachment-links.ts";
import type { Attachment } from "../../protocol/documents.ts";
import { limits } from "../../protocol/limits.ts";
import { api } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { FileButton } from "../documents/FileButton.tsx";
import { uploadEach } from "../documents/upload.ts";
import { TextArea } from "../ui/Field.tsx";
import { toastError } from "../ui/toast.ts";
import { Picture } from "./Picture.tsx";

type AreaProps = Omit<ComponentProps<typeof TextArea>, "onChange"> & { value: string; onText: (text: string) => void };

/** A file that is pasted or dropped anywhere in its form is uploaded at once, and linked where the cursor is. */
export function MarkdownArea({ onText, ...props }: AreaProps) {
  const { slug } = useBoard();
  const area = useRef<HTMLTextAreaElement>(null);
  const [uploads, setUploads] = useState(0);

  function link({ id, name, mediaType }: Attachment) {
    const box = area.current;
    if (!box) throw new Error("The text was closed before the upload had finished.");
    const { value, selectionEnd: at } = box;
    const label = `${mediaType.startsWith("image/") ? "!" : ""}[${name.replace(/[[\]`*<\\]/g, "\\$&")}]`;
    const opening = at === 0 || value[at - 1] === "\n" ? "" : "\n";
    box.setRangeText(`${opening}${label}(${attachmentPath(slug, id)})\n`, at, at, "end");
    onText(box.value);
  }

  const { mutate: upload } = useMutation({
    mutationFn: (files: File[]) => uploadEach(files, (file) => api.createLooseAttachment({ slug, ...file }).then(link)),
    onMutate: () => setUploads((count) => count + 1),
    onSettled: () => setUploads((count) => count - 1),
    onError: toastError,
  });

  // The form would otherwise be sent without the file.
  useEffect(() => area.current?.setCustomValidity(uploads > 0 ? "Wait until the upload has finished." : ""), [uploads]);

  useEffect(() => takeFiles(area.current?.form, upload), [upload]);

  const linked = attachmentsLinked(slug, props.value).slice(0, limits.attachmentsPerTicket);
  return (
    <div className="markdown-area">
      <TextArea {...props} ref={area} onChange={({ target }) => onText(target.value)} />
      <FileButton look="quiet" icon={ImagePlus} label="Add an image" onFiles={upload} />
      <div className="row markdown-area-files soft small" role="status">
        {linked.map((id) => (
          <Picture key={id} src={attachmentPath(slug, id)} alt={`Attachment ${id}`} />
        ))}
        {uploads > 0 && "Uploading…"}
      </div>
    </div>
  );
}

function takeFiles(form: HTMLFormElement | null | undefined, upload: (files: File[]) => void): () => void {
  const listening = new AbortController();
  function take(event: Event, data: DataTransfer | null) {
    // Office programs copy a picture of the text along with the text.
    if (!data?.types.includes("Files") || data.types.includes("text/rtf")) return;
    event.preventDefault();
    if (event.type !== "dragover") upload([...data.files]);
  }
  const { signal } = listening;
  form?.addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
  form?.addEventListener("dragover", (event) => take(event, event.dataTransfer), { signal });
  form?.addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
  return () => listening.abort();
}
