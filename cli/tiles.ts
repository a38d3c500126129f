import * as z from "zod";
import { limits } from "../protocol/limits.ts";
import type { Request } from "../protocol/operations.ts";
import type { Tile } from "../protocol/tiles.ts";
import { plural, shorten } from "../protocol/words.ts";
import { readBody } from "./body.ts";
import { findLastingCredentials, type Place } from "./credentials.ts";
import { CommandFailure } from "./failure.ts";
import { show } from "./output.ts";
import { parseSeconds } from "./seconds.ts";
import { type Colour, table } from "./table.ts";
import { findTarget } from "./target.ts";

type Posting = Request<"putTile">;
type SetFlags = Place &
  Pick<Posting, "state" | "title" | "number" | "unit" | "markdown"> & { table?: string; staleAfter?: string };

export async function setTile(name: string, flags: SetFlags): Promise<void> {
  const { state, title, number, unit, staleAfter } = flags;
  const staleAfterSeconds = staleAfter === undefined ? undefined : parseSeconds(staleAfter, "--stale-after");
  if ([number, flags.markdown, flags.table].filter((given) => given !== undefined).length !== 1) {
    throw new CommandFailure("Give exactly one of --number, --markdown and --table.");
  }
  const markdown = await readBody({ body: flags.markdown }, limits.tileChars);
  const json = await readBody({ body: flags.table }, limits.requestBytes);
  const content = { number, unit, markdown, table: json === undefined ? undefined : readTable(json) };
  const { api, slug } = await findTarget(flags, findLastingCredentials(flags));
  const tile = await api.putTile({ slug, name, title, state, staleAfterSeconds, ...content });
  show(tile, `The tile ${tile.name} on ${slug} is ${tile.state}, and goes stale at ${tile.staleAt}.`);
}

const Records = z.array(z.record(z.string(), z.unknown()));

/** Only reshapes. The control plane judges the cells. */
function readTable(json: string): Posting["table"] {
  const given = parseJson(json);
  const records = Records.safeParse(given).data;
  if (!records) return given as Posting["table"];
  const keys = [...new Set(records.flatMap(Object.keys))];
  const rows = records.map((record) => keys.map((key) => (Object.hasOwn(record, key) ? record[key] : null)));
  // An empty list is news too, and names no column.
  return { columns: keys.length > 0 ? keys : ["None"], rows } as Posting["table"];
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json.trim());
  } catch (cause) {
    throw new CommandFailure(
      '--table must be JSON, such as [{"page": "/", "views": 3}]. For a file, use --table - < FILE.',
      { cause },
    );
  }
}

const colours: Record<Tile["state"], Colour> = { green: "green", amber: "yellow", red: "red", stale: "dim" };

function gist({ number, unit = "", markdown = "", table }: Tile): string {
  if (number !== undefined) return `${number} ${unit}`;
  return table ? plural(table.rows.length, "row") : shorten(markdown, 60);
}

export async function listTiles(place: Place): Promise<void> {
  const { api, slug } = await findTarget(place);
  const { items } = await api.listTiles({ slug });
  const listing = table(items, {
    name: ({ name }) => name,
    state: ({ state }) => ({ text: state, colour: colours[state] }),
    posted: ({ postedAt }) => postedAt,
    by: ({ postedBy }) => postedBy.name,
    shows: gist,
  });
  show({ items }, items.length > 0 ? listing : `${slug} has no tiles. Post one with \`signalbox tile set\`.`);
}

export async function deleteTile(name: string, place: Place): Promise<void> {
  const { api, slug } = await findTarget(place);
  await api.deleteTile({ slug, name });
  show({ name }, `The tile is gone from ${slug}.`);
}
