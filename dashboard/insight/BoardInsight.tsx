import "./insight.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { read, SLOW_POLL_MS } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Command } from "../ui/Command.tsx";
import { Fold } from "../ui/Fold.tsx";
import { Pending } from "../ui/Pending.tsx";
import { PeriodPicker, usePeriod } from "./period.tsx";
import { Report } from "./Report.tsx";
import { TileCard } from "./tiles/TileCard.tsx";
import { useTiles } from "./tiles/useTiles.ts";

export default function BoardInsight() {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const { tiles, query } = useTiles(slug);
  const insight = useQuery({
    ...read("getBoardInsight", { slug, ...usePeriod() }),
    placeholderData: keepPreviousData,
    refetchInterval: SLOW_POLL_MS,
  });
  return (
    <div className="page insight">
      {query.isError && <Pending query={query} />}
      <ul className="tiles" aria-label="Tiles">
        {tiles.map((tile) => (
          <TileCard key={tile.name} tile={tile} />
        ))}
      </ul>
      <div className="insight-head">
        <h2>Insight</h2>
        <PeriodPicker />
      </div>
      <Pending query={insight} />
      {insight.data && <Report insight={insight.data} slug={slug} />}
      {canEdit && (
        <Fold summary={<span className="soft">Add a tile of your own</span>}>
          <div className="stack tight">
            <p className="soft">
              A script or an agent can post a number, a table or Markdown to the top of this page. It turns grey if it
              is not posted again in time.
            </p>
            <Command text={`signalbox tile set signups --number 42 --state green --board ${slug}`} />
          </div>
        </Fold>
      )}
    </div>
  );
}
