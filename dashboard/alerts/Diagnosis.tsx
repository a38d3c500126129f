import { useQuery } from "@tanstack/react-query";
import { read } from "../api/queries.ts";
import { BoardContext } from "../board/context.ts";
import { Markdown } from "../markdown/Markdown.tsx";

/** With its board, the `#12` of a repair ticket is a link. Without it, the words are still shown. */
export default function Diagnosis({ slug, text }: { slug: string; text: string }) {
  const board = useQuery(read("getBoard", { slug })).data;
  if (!board) return <p className="as-written">{text}</p>;
  return (
    <BoardContext value={board}>
      <Markdown text={text} />
    </BoardContext>
  );
}
