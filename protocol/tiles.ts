import * as z from "zod";
import { Author, editors, readers } from "./actors.ts";
import { filledText, line, name, nothing, onBoard, page, shortPaging, slug, text, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { DAY, HOUR, SECOND } from "./time.ts";

export const PostedState = z.enum(["green", "amber", "red"]);

const cell = z.union([text(limits.tileCellChars), z.number(), z.boolean(), z.null()], {
  error: `Use a number, true, false, null or text of up to ${limits.tileCellChars} characters`,
});

const Table = z
  .strictObject({
    columns: z.array(line(limits.nameChars)).min(1).max(limits.tileColumns),
    rows: z.array(z.array(cell).max(limits.tileColumns)).max(limits.tileRows),
  })
  .check(({ value: { columns, rows }, issues }) => {
    const complain = (message: string, ...path: PropertyKey[]) =>
      issues.push({ code: "custom", input: rows, message, path: ["rows", ...path] });
    const ragged = rows.findIndex((row) => row.length !== columns.length);
    if (ragged >= 0) complain(`Give one cell for each of the ${columns.length} columns`, ragged);
    if (rows.flat().join("").length > limits.tileChars) complain(`Use at most ${limits.tileChars} characters in all`);
  });

/** A tile has exactly one of `markdown`, `number` and `table`. */
export const TileContent = z.object({
  markdown: filledText(limits.tileChars).optional(),
  number: z.number().optional(),
  unit: name.optional().describe("Shown after the number"),
  table: Table.optional(),
});
export type TileContent = z.infer<typeof TileContent>;

export const Tile = z.object({
  name: slug,
  title: z.string(),
  state: z.enum([...PostedState.options, "stale"]).describe("From `staleAt` on, stale whatever was posted"),
  postedState: PostedState,
  ...TileContent.shape,
  postedBy: Author,
  postedAt: time,
  staleAt: time,
});
export type Tile = z.infer<typeof Tile>;

const posters = [...editors, "runner", "ingest", "agent"] as const;

export const tileOperations = {
  listTiles: operation({
    summary: "List a board's tiles, worst first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/tiles" },
    roles: readers,
    input: z.object({ ...onBoard, ...shortPaging }),
    reply: page(Tile).extend({ at: time.describe("When their states were judged") }),
    tool: "list_tiles",
  }),
  putTile: operation({
    summary: "Post a tile for people to see on Insight, or replace it. Give one of `markdown`, `number` and `table`",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/tiles/{name}" },
    roles: posters,
    input: z.strictObject({
      ...onBoard,
      name: slug.describe("Posting under the same name replaces the tile"),
      title: name.optional().describe("The name by default"),
      state: PostedState,
      ...TileContent.shape,
      staleAfterSeconds: z
        .int()
        .min(1)
        .max((366 * DAY) / SECOND)
        .default((25 * HOUR) / SECOND)
        .describe("It turns grey unless it is posted again within this time"),
    }),
    reply: Tile,
    tool: "set_tile",
  }),
  deleteTile: operation({
    summary: "Delete a tile",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/tiles/{name}" },
    roles: posters,
    input: z.object({ ...onBoard, name: slug }),
    reply: nothing,
    audited: true,
    tool: "delete_tile",
  }),
};
