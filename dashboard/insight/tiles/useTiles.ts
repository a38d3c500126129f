import { useQuery } from "@tanstack/react-query";
import type { Tile } from "../../../protocol/tiles.ts";
import { SECOND } from "../../../protocol/time.ts";
import { read } from "../../api/queries.ts";
import { useNowMs } from "../../ui/Time.tsx";

/** A board's tiles, which go stale on an open page without another read. */
export function useTiles(slug: string) {
  const query = useQuery(read("listTiles", { slug }));
  // The browser's clock need not agree with the server's, so it only measures the time since the answer.
  const nowMs = Date.parse(query.data?.at ?? "") + useNowMs(SECOND) - query.dataUpdatedAt;
  const judge = (tile: Tile): Tile => (nowMs < Date.parse(tile.staleAt) ? tile : { ...tile, state: "stale" });
  return { query, tiles: query.data?.items.map(judge) ?? [] };
}
