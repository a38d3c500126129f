import "./publishing.css";
import type { Publication } from "../../protocol/publishing.ts";
import { splitAtUnseen } from "../../protocol/publishing-words.ts";

function Revealed({ text }: { text: string }) {
  return splitAtUnseen(text).map((piece, index) => (index % 2 === 0 ? piece : <mark key={index}>{piece}</mark>));
}

/** All that goes out, as plain text: no Markdown, no links, and nothing cut off or out of sight. */
export function Verbatim({ item: { title, content } }: { item: Publication }) {
  return (
    <div className="verbatim">
      {title !== null && (
        <strong dir="auto">
          <Revealed text={title} />
        </strong>
      )}
      <div dir="auto">
        <Revealed text={content} />
      </div>
    </div>
  );
}
