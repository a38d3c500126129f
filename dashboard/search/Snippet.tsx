import "./snippet.css";
import type { SearchResult } from "../../protocol/search.ts";

const isInTitle = ({ foundIn }: SearchResult) => foundIn === "title" || foundIn === "number";

const marked = ({ snippet }: SearchResult) =>
  snippet.map(({ text, matched }, index) => (matched ? <mark key={index}>{text}</mark> : text));

export const ResultTitle = ({ result }: { result: SearchResult }) =>
  isInTitle(result) ? marked(result) : result.title;

/** Where the words were found, when the title does not show it. */
export function Snippet({ result }: { result: SearchResult }) {
  if (isInTitle(result)) return null;
  return (
    <span className="snippet soft small">
      {result.foundIn === "comment" && "Comment: "}
      {marked(result)}
    </span>
  );
}
