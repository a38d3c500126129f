import { styleText } from "node:util";
import type { SearchResult } from "../protocol/search.ts";
import { apiAt, type Place } from "./credentials.ts";
import { show, warnIncomplete } from "./output.ts";
import { oneLine } from "./terminal.ts";

export async function search(q: string, flags: Place & { limit: number }): Promise<void> {
  const answer = await apiAt(flags).searchTickets({ q, board: flags.board, limit: flags.limit });
  const lines = answer.items.flatMap(describeResult);
  if (answer.nextCursor !== null) lines.push("There are more. Add a word, or raise --limit.");
  if (lines.length + answer.unreachable.length === 0) lines.push("No ticket matches.");
  show(answer, lines.join("\n") || undefined);
  if (answer.unreachable.length > 0)
    warnIncomplete(`There may be more: no answer from ${answer.unreachable.join(", ")}.`);
}

function describeResult({ board, ticketId, title, status, foundIn, snippet }: SearchResult): string[] {
  const heading = `${styleText("bold", `${board} #${ticketId}`)}  ${oneLine(title)}  ${styleText("dim", oneLine(status))}`;
  if (foundIn === "number" || foundIn === "title") return [heading];
  return [heading, `  ${styleText("dim", `${foundIn}:`)} ${oneLine(snippet.map(({ text }) => text).join(""))}`];
}
