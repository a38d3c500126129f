import { useQuery } from "@tanstack/react-query";
import { read } from "../../api/queries.ts";
import { BoardContext } from "../../board/context.ts";
import { useLiveBoard } from "../../board/live.ts";
import { Notice } from "../../ui/Notice.tsx";
import { TileCard } from "./TileCard.tsx";
import { useTiles } from "./useTiles.ts";

/** One board's tiles among other boards'. It listens to that board, as the board's own screens do. */
export function BoardTiles({ slug }: { slug: string }) {
  useLiveBoard(slug);
  const { tiles, query } = useTiles(slug);
  const board = useQuery({ ...read("getBoard", { slug }), enabled: tiles.length > 0 });
  if (query.isError || board.isError) {
    return (
      <li>
        <Notice aspect="dark" title={`The tiles of ${slug} could not be read.`} />
      </li>
    );
  }
  return (
    board.data && (
      <BoardContext value={board.data}>
        {tiles.map((tile) => (
          <TileCard key={tile.name} tile={tile} withBoard />
        ))}
      </BoardContext>
    )
  );
}
