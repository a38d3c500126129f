/** Every query here walks an index from the newest row and stops when it has enough, however many rows match. */
import { type SQL, sql } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import type { FoundIn, SearchResult } from "../../../protocol/search.ts";
import { iso } from "../../../protocol/time.ts";
import { shorten } from "../../../protocol/words.ts";
import { randomId } from "../../runtime/context.ts";
import type { BoardContext } from "../context.ts";
import { readSettings } from "../settings/settings.ts";
import { allColumns } from "./columns.ts";

const SNIPPET_WORDS = 24;

/** Quoted, a word is only ever a word to FTS5, and never one of its operators. */
export const wordsIn = (q: string) =>
  q
    .trim()
    .split(/\s+/)
    .map((word) => `"${word.replaceAll('"', '""')}"*`)
    .join(" ");

export const numberIn = (q: string) => Number(/^#?(\d{1,15})$/.exec(q.trim())?.[1]) || undefined;

interface Match {
  rowId: number;
  ticketId: number;
  title: string;
  columnId: number;
  createdAt: number;
  /** With the mark on both sides of each word that matched. */
  marked: string;
}

/** Selects the matches in one place that are older than a row, newest first. */
type Place = (beforeRowId: number) => SQL;

function placesFor(q: string, mark: string): Record<FoundIn, Place> {
  const words = wordsIn(q);
  const ticket = sql`t.id as ticketId, t.title, t.column_id as columnId`;
  const inTickets = (query: string, marked: SQL) => (before: number) =>
    sql`select t.id as rowId, ${ticket}, t.created_at as createdAt, ${marked} as marked
      from ticket_search s join tickets t on t.id = s.rowid
      where ticket_search match ${query} and s.rowid < cast(${before} as integer) order by s.rowid desc`;
  return {
    number: (before) =>
      sql`select t.id as rowId, ${ticket}, t.created_at as createdAt, t.title as marked
        from tickets t where t.id = ${numberIn(q) ?? null} and t.id < ${before}`,
    title: inTickets(`title : (${words})`, sql`highlight(ticket_search, 0, ${mark}, ${mark})`),
    description: inTickets(words, sql`snippet(ticket_search, 1, ${mark}, ${mark}, '…', ${SNIPPET_WORDS})`),
    comment: (before) =>
      sql`select c.id as rowId, ${ticket}, c.created_at as createdAt,
          snippet(comment_search, 0, ${mark}, ${mark}, '…', ${SNIPPET_WORDS}) as marked
        from comment_search s join comments c on c.id = s.rowid join tickets t on t.id = c.ticket_id
        where comment_search match ${words} and s.rowid < cast(${before} as integer) order by s.rowid desc`,
  };
}

function* matchesIn({ db }: BoardContext, place: Place, pageRows: number): Generator<Match> {
  for (let before = Number.MAX_SAFE_INTEGER; ; ) {
    const page = db.all<Match>(sql`${place(before)} limit ${pageRows}`);
    yield* page;
    const last = page[pageRows - 1];
    if (!last) return;
    before = last.rowId;
  }
}

export function searchBoard(ctx: BoardContext, { q, limit }: Input<"searchBoard">): SearchResult[] {
  const { slug: board, name: boardName } = readSettings(ctx);
  const statuses = new Map(allColumns(ctx).map(({ id, name }) => [id, name]));
  // Random, since any fixed mark could be in somebody's text.
  const mark = randomId(ctx);
  const results = new Map<number, SearchResult>();

  for (const [foundIn, place] of Object.entries(placesFor(q, mark)) as [FoundIn, Place][]) {
    for (const { ticketId, title, columnId, createdAt, marked } of matchesIn(ctx, place, limit)) {
      if (results.has(ticketId)) continue;
      const ticket = { board, boardName, ticketId, title, status: statuses.get(columnId) ?? "" };
      results.set(ticketId, { ...ticket, foundIn, snippet: toSnippet(marked, mark), createdAt: iso(createdAt) });
      if (results.size === limit) return [...results.values()];
    }
  }
  return [...results.values()];
}

const toSnippet = (marked: string, mark: string): SearchResult["snippet"] =>
  marked
    .replace(/\s+/g, " ")
    .split(mark)
    .map((text, index) => ({ text: shorten(text, limits.titleChars), matched: index % 2 === 1 }))
    .filter(({ text }) => text !== "");
