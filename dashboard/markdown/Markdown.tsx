/** Text from people and agents. Its HTML shows as text, and an image becomes a link, since loading one can leak. */
import "./markdown.css";
import { type ComponentProps, useMemo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { Link } from "wouter";
import { useBoard } from "../board/context.ts";
import { linkReferences } from "./references.ts";

function Anchor({ href, className, children }: ComponentProps<"a">) {
  // react-markdown empties an address with an unsafe scheme, such as javascript:.
  if (!href) return children;
  if (/^\/(boards|alerts)\//.test(href)) return <Link {...{ href, className, children }} />;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}

const components: Components = {
  a: Anchor,
  img: ({ src, alt }) => <Anchor href={src}>Image: {alt || src}</Anchor>,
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
