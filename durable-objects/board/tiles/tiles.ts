/**
 * A script may post every minute, so a post is one written row: it appends no event, and sets no alarm, since
 * staleness is judged by whoever reads.
 */
import { eq } from "drizzle-orm";
import { authorOf } from "../../../protocol/calls.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { type ShortPaging, shortPage } from "../../../protocol/paging.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import type { Tile, TileContent } from "../../../protocol/tiles.ts";
import { iso, SECOND } from "../../../protocol/time.ts";
import { countRows } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { type TileRow, tiles } from "./schema.ts";

const worstFirst: Tile["state"][] = ["red", "amber", "stale", "green"];

function showTile({ content, postedAt, staleAt, stateSince: _, ...row }: TileRow, now: number): Tile {
  const state = now < staleAt ? row.postedState : "stale";
  return { ...row, state, ...content, postedAt: iso(postedAt), staleAt: iso(staleAt) };
}

export function listTiles({ db, now }: BoardContext, input: ShortPaging): Reply<"listTiles"> {
  const rows = db.select().from(tiles).orderBy(tiles.name).all();
  const rank = ({ state }: Tile) => worstFirst.indexOf(state);
  const shown = rows.map((row) => showTile(row, now)).sort((one, other) => rank(one) - rank(other));
  return { ...shortPage(shown, input), at: iso(now) };
}

/** The tile of that name, if there is one. An agent must not be able to paint over a script's red. */
function findToChange({ db, actor }: BoardContext, name: string): TileRow | undefined {
  const tile = db.select().from(tiles).where(eq(tiles.name, name)).get();
  if (tile && actor.role === "agent" && tile.postedBy.kind !== "agent") {
    throw refuse(
      "forbidden",
      `The tile "${name}" was posted by ${tile.postedBy.name}, not by an agent. Post your own.`,
    );
  }
  return tile;
}

function checkContent({ markdown, number, unit, table }: TileContent): TileContent {
  const [first, second] = Object.entries({ markdown, number, table }).filter(([, value]) => value !== undefined);
  if (!first || second) throw refuseField(second?.[0] ?? "markdown", "Give exactly one of markdown, number and table");
  if (unit !== undefined && number === undefined) throw refuseField("unit", "Only a number has a unit");
  return { markdown, number, unit, table };
}

function requireRoom({ db }: BoardContext): void {
  if (countRows(db, tiles) >= limits.tilesPerBoard) {
    throw refuseField("name", `A board has at most ${limits.tilesPerBoard} tiles. Delete one first`);
  }
}

export function putTile(ctx: BoardContext, input: Input<"putTile">): Tile {
  const { name, title = name, state, staleAfterSeconds } = input;
  const before = findToChange(ctx, name);
  const posted = {
    title,
    postedState: state,
    content: checkContent(input),
    postedBy: authorOf(ctx.actor),
    stateSince: before?.postedState === state ? before.stateSince : ctx.now,
    postedAt: ctx.now,
    staleAt: ctx.now + staleAfterSeconds * SECOND,
  };
  if (!before) requireRoom(ctx);
  const row = ctx.db
    .insert(tiles)
    .values({ name, ...posted })
    .onConflictDoUpdate({ target: tiles.name, set: posted })
    .returning()
    .get();
  ctx.signals.push({ type: "tiles" });
  return showTile(row, ctx.now);
}

export function deleteTile(ctx: BoardContext, { name }: Input<"deleteTile">): null {
  if (!findToChange(ctx, name)) throw refuse("not-found", `This board has no tile "${name}".`);
  ctx.db.delete(tiles).where(eq(tiles.name, name)).run();
  ctx.signals.push({ type: "tiles" });
  return null;
}
