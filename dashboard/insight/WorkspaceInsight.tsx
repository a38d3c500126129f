import "./insight.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { read, readAll, SLOW_POLL_MS } from "../api/queries.ts";
import { Pending } from "../ui/Pending.tsx";
import { PeriodPicker, usePeriod } from "./period.tsx";
import { Report } from "./Report.tsx";
import { BoardTiles } from "./tiles/BoardTiles.tsx";

export default function WorkspaceInsight() {
  const boards = useQuery(readAll("listBoards", {}));
  const insight = useQuery({
    ...read("getInsight", usePeriod()),
    placeholderData: keepPreviousData,
    refetchInterval: SLOW_POLL_MS,
  });
  return (
    <div className="page insight">
      <title>Insight · Signalbox</title>
      {boards.isError && <Pending query={boards} />}
      <ul className="tiles" aria-label="Tiles">
        {boards.data?.map(({ slug }) => (
          <BoardTiles key={slug} slug={slug} />
        ))}
      </ul>
      <div className="insight-head">
        <h1>Insight</h1>
        <PeriodPicker />
      </div>
      <Pending query={insight} />
      {insight.data && <Report insight={insight.data} />}
    </div>
  );
}
