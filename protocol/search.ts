import * as z from "zod";
import { nobody, people } from "./actors.ts";
import { filledText, id, onBoard, page, paging, slug, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

/** From the best match to the worst. */
export const FoundIn = z.enum(["number", "title", "description", "comment"]);
export type FoundIn = z.infer<typeof FoundIn>;

export const SearchResult = z.object({
  board: z.string(),
  boardName: z.string(),
  ticketId: id,
  title: z.string(),
  status: z.string(),
  foundIn: FoundIn.describe("The best place, since a ticket is listed once"),
  snippet: z.array(z.object({ text: z.string(), matched: z.boolean() })).describe("Of that place, as plain text"),
  createdAt: time.describe("Of the comment, or else of the ticket"),
});
export type SearchResult = z.infer<typeof SearchResult>;

export const searchOperations = {
  searchTickets: operation({
    summary: "Search the titles, descriptions and comments of tickets across your boards",
    store: "everywhere",
    route: { method: "GET", path: "/search" },
    roles: people,
    forAnyBoard: true,
    input: z.object({
      q: filledText(limits.searchChars).describe("Words that must all occur, or a ticket's number such as #12"),
      board: slug.optional().describe("Only this board"),
      ...paging,
    }),
    reply: page(SearchResult).extend({ unreachable: z.array(z.string()).describe("Boards that did not answer") }),
    tool: "search_tickets",
  }),
  searchBoard: operation({
    summary: "Read a board's best results for a search",
    store: "board",
    roles: nobody,
    reads: true,
    input: z.object({ ...onBoard, q: z.string(), limit: z.int() }),
    reply: z.array(SearchResult),
  }),
};
