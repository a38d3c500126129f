import "./search.css";
import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { limits } from "../../protocol/limits.ts";
import type { Reply } from "../../protocol/operations.ts";
import type { SearchResult } from "../../protocol/search.ts";
import { readAll, readPages } from "../api/queries.ts";
import { ticketPath } from "../board/context.ts";
import { Empty } from "../ui/Empty.tsx";
import { Input, Select } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { MorePages } from "../ui/Pending.tsx";
import { useParam } from "../ui/param.ts";
import { useSettled } from "../ui/settled.ts";
import { Time } from "../ui/Time.tsx";
import { ResultTitle, Snippet } from "./Snippet.tsx";

export default function SearchScreen() {
  const [typed, setTyped] = useParam("q");
  const [board, setBoard] = useParam("board");
  const q = useSettled(typed.trim());
  const boards = useQuery(readAll("listBoards", {})).data ?? [];

  return (
    <div className="page search">
      <title>{`${q || "Search"} · Signalbox`}</title>
      <h1>Search</h1>
      <search className="search-fields">
        <Input
          name="q"
          type="search"
          label="Search all boards"
          hideLabel
          placeholder="Words, or a number such as #12"
          maxLength={limits.searchChars}
          autoFocus
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Select
          name="board"
          label="Board"
          hideLabel
          options={[["", "All boards"], ...boards.map(({ slug, name }) => [slug, name] as const)]}
          value={board}
          onChange={({ target }) => setBoard(target.value)}
        />
      </search>
      {q ? (
        <Results q={q} board={board || undefined} />
      ) : (
        <Empty title="Find a ticket on any board">
          <p>Every word must occur in its title and description, or in one comment. The start of a word is enough.</p>
        </Empty>
      )}
    </div>
  );
}

function Results(input: { q: string; board: string | undefined }) {
  const query = useInfiniteQuery({
    ...readPages("searchTickets", input),
    select: ({ pages }) => pages as Reply<"searchTickets">[],
    placeholderData: keepPreviousData,
  });
  const pages = query.data ?? [];
  const unreachable = [...new Set(pages.flatMap((page) => page.unreachable))];
  // A ticket that is written between two pages pushes another onto both.
  const results = new Map(
    pages.flatMap(({ items }) => items).map((each) => [ticketPath(each.board, each.ticketId), each]),
  );
  return (
    <>
      {unreachable.length > 0 && (
        <Notice aspect="caution" title="There may be more.">
          No answer from {unreachable.join(", ")}.
        </Notice>
      )}
      {query.isSuccess && results.size + unreachable.length === 0 && (
        <Empty title="No ticket matches">
          <p>Try fewer words, or only the start of one.</p>
        </Empty>
      )}
      <ul className="panel rows" aria-label="Results">
        {[...results].map(([path, result]) => (
          <Result key={path} path={path} result={result} />
        ))}
      </ul>
      <MorePages query={query} />
      {results.size >= limits.searchResults && (
        <p className="soft">These are the first {limits.searchResults}. Add a word, or choose a board.</p>
      )}
    </>
  );
}

function Result({ path, result }: { path: string; result: SearchResult }) {
  const { boardName, ticketId, status, createdAt } = result;
  return (
    <li>
      <div className="grow">
        <Link href={path} className="row-link">
          <ResultTitle result={result} />
        </Link>
        <Snippet result={result} />
      </div>
      <span className="soft small">
        {boardName} #{ticketId} · {status} · <Time at={createdAt} />
      </span>
    </li>
  );
}
