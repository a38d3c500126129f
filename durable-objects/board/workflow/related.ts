/** Finished tickets that resemble a new one, found by BM25 over the board's own index. */
import { sql } from "drizzle-orm";
import { excerpt } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { documentsOn } from "../documents/documents.ts";
import { termsIn } from "../lessons/terms.ts";
import { columnWithRole } from "../tickets/columns.ts";
import { newestComments } from "../tickets/comments.ts";
import type { TicketRow } from "../tickets/schema.ts";

export const RELATED_WORK = "related-work";

const MAX_TERMS = 16;
const READ_CHARS = 2000;
const COMMENTS_READ = 10;
/** A ticket that scores less than this share of the best has only a common word in common. */
const MIN_SHARE = 1 / 4;

type Match = Pick<TicketRow, "id" | "title" | "description"> & { score: number };

/** The index holds whole words, so a stem is sought as a prefix, without the "i" that stemming makes of a "y". */
const toQuery = (stem: string) => (stem.length > 3 ? `"${stem.replace(/i$/, "")}"*` : `"${stem}"`);

export function findRelated(ctx: BoardContext, { id, title, description }: TicketRow, limit: number): Match[] {
  const byCount = [...termsIn(description.slice(0, READ_CHARS))].sort(([, one], [, other]) => other - one);
  const terms = [...new Set([...termsIn(title).keys(), ...byCount.map(([term]) => term)])].slice(0, MAX_TERMS);
  if (terms.length === 0) return [];

  const matches = ctx.db.all<Match>(sql`
    select t.id, t.title, t.description, -bm25(ticket_search, 3, 1) as score
    from ticket_search cross join tickets t on t.id = ticket_search.rowid
    where ticket_search match ${terms.map(toQuery).join(" OR ")}
      and t.column_id = ${columnWithRole(ctx, "done").id} and t.id <> ${id}
    order by score desc, t.id desc limit ${limit}`);
  return matches.filter(({ score }) => score >= (matches[0]?.score ?? 0) * MIN_SHARE);
}

export function describeRelated(ctx: BoardContext, { id, title, description }: Match): string {
  const report = newestComments(ctx, id, COMMENTS_READ).find(({ author }) => author.kind === "agent");
  const documents = documentsOn(ctx, id).flatMap(({ name }) => (name === RELATED_WORK ? [] : name));
  const lines = [
    description.trim() && `- Asked: ${excerpt(description)}`,
    report && `- Last report, by ${report.author.name}: ${excerpt(report.body)}`,
    documents.length > 0 && `- Documents: ${documents.join(", ")}`,
  ];
  return `## #${id}: ${title}\n\n${lines.filter(Boolean).join("\n")}`.trim();
}
