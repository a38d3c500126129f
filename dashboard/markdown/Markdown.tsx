/**
 * Text from people and agents. Its HTML shows as text, and any image but one of the board's attachments becomes a link,
 * since loading it can leak.
 */
import "./markdown.css";
import { type ComponentProps, useMemo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { attachmentPath, attachmentsLinked } from "../../protocol/attachment-links.ts";
import { BoardLink } from "../board/BoardLink.tsx";
import { useBoard } from "../board/context.ts";
import { Picture } from "./Picture.tsx";
import { linkReferences } from "./references.ts";

function Anchor({ href, className, children }: ComponentProps<"a">) {
  // react-markdown empties an address with an unsafe scheme, such as javascript:.
  if (!href) return children;
  if (/^\/(boards|alerts)\//.test(href)) return <BoardLink {...{ href, className, children }} />;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}

function Image({ src = "", alt }: ComponentProps<"img">) {
  const { slug } = useBoard();
  const isAttachment = attachmentsLinked(slug, src).some((id) => src === attachmentPath(slug, id));
  return isAttachment ? <Picture src={src} alt={alt || "Image"} /> : <Anchor href={src}>Image: {alt || src}</Anchor>;
}

const components: Components = {
  a: Anchor,
  img: Image,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "To do"} />,
};

export function Markdown({ text }: { text: string }) {
  const { slug, members } = useBoard();
  // Parsing is the dear part of a long transcript, and the board changes far more often than these do.
  return useMemo(
    () => (
      <div className="markdown">
        <ReactMarkdown remarkPlugins={[remarkGfm, [linkReferences, { slug, members }]]} components={components}>
          {text}
        </ReactMarkdown>
      </div>
    ),
    [text, slug, members],
  );
}
