import "./board.css";
import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import type { Board } from "../../protocol/boards.ts";
import { isRefusal } from "../api/errors.ts";
import { change, read, SLOW_POLL_MS } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { Empty } from "../ui/Empty.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Loading, Pending } from "../ui/Pending.tsx";
import { Banners } from "./Banners.tsx";
import { BoardContext } from "./context.ts";
import { HaltButton } from "./Halts.tsx";
import { useLiveBoard } from "./live.ts";
import { Spend } from "./Spend.tsx";
import { boardSignal } from "./signal.ts";
import { boardTabs } from "./tabs.ts";

const Kanban = lazy(() => import("../kanban/Kanban.tsx"));
const Automations = lazy(() => import("../automations/Automations.tsx"));
const Ledger = lazy(() => import("../ledger/Ledger.tsx"));
const JobScreen = lazy(() => import("../ledger/JobScreen.tsx"));
const RunHistory = lazy(() => import("../runs/History.tsx"));
const RunScreen = lazy(() => import("../runs/RunScreen.tsx"));
const BoardInsight = lazy(() => import("../insight/BoardInsight.tsx"));
const ApprovalScreen = lazy(() => import("../approvals/ApprovalScreen.tsx"));
const Cycles = lazy(() => import("../cycles/Cycles.tsx"));
const Lessons = lazy(() => import("../lessons/Lessons.tsx"));
const LessonScreen = lazy(() => import("../lessons/LessonScreen.tsx"));
const Monitors = lazy(() => import("../monitors/Monitors.tsx"));
const MonitorScreen = lazy(() => import("../monitors/MonitorScreen.tsx"));
const Runners = lazy(() => import("../runners/Runners.tsx"));
const Settings = lazy(() => import("../settings/Settings.tsx"));

/** Screens without a tab of their own, and the tab that is marked for them. */
const belongsTo: Record<string, string> = { "/jobs": "/ledger", "/approvals": "none" };

/** On a phone the tabs scroll sideways. */
const reveal = (tab: HTMLElement | null) => void tab?.scrollIntoView({ block: "nearest", inline: "center" });

export default function BoardScreen({ slug }: { slug: string }) {
  const board = useQuery({ ...read("getBoard", { slug }), refetchInterval: SLOW_POLL_MS });
  if (isRefusal(board.error, "not-found") || isRefusal(board.error, "invalid-input")) {
    return (
      <Empty title={`There is no board “${slug}”`}>
        <Link href="/">See all boards</Link>
      </Empty>
    );
  }
  if (isRefusal(board.error, "forbidden")) {
    return (
      <Empty title={`You have no access to “${slug}”`}>
        <p>An admin can give it, under People.</p>
        <Link href="/">See your boards</Link>
      </Empty>
    );
  }
  return board.data ? <LiveBoard board={board.data} unread={board.isError} /> : <Pending query={board} />;
}

function LiveBoard({ board, unread }: { board: Board; unread: boolean }) {
  const { slug } = board;
  const offline = useLiveBoard(slug) === "offline";
  const { canEdit } = useMe();
  const [path] = useLocation();
  const place = `/${path.split("/")[3]}`;
  const tab = belongsTo[place] ?? Object.values(boardTabs).find((end) => end === place) ?? "";

  return (
    <BoardContext value={board}>
      <title>{`${board.name} · Signalbox`}</title>
      <div className="board-head">
        <div className="board-name">
          <h1 className="one-line">{board.name}</h1>
          {unread ? <Lamp aspect="dark" word="Unknown" /> : <Lamp {...boardSignal(board)} />}
        </div>
        <nav className="tabs" aria-label="Board">
          {Object.entries(boardTabs).map(([name, end]) => (
            <Link
              key={name}
              href={`/boards/${slug}${end}`}
              {...(end === tab && { "aria-current": "page", ref: reveal })}
            >
              {name}
            </Link>
          ))}
        </nav>
        <Spend board={board} />
        {canEdit && !board.halts.some(({ source }) => source === "person") && (
          <HaltButton what={board.name} halt={(reason) => change("haltBoard", { slug, reason })} />
        )}
      </div>
      <Banners offline={offline} withTroubles={tab === ""} />
      <Suspense fallback={<Loading />}>
        <Switch>
          <Route path="/boards/:slug/automations/:view?">{({ view }) => <Automations view={view} />}</Route>
          <Route path="/boards/:slug/ledger">
            <Ledger />
          </Route>
          <Route path="/boards/:slug/jobs/:id">{({ id }) => <JobScreen key={id} id={Number(id)} />}</Route>
          <Route path="/boards/:slug/runs">
            <RunHistory />
          </Route>
          <Route path="/boards/:slug/runs/:id">{({ id }) => <RunScreen key={id} id={id} />}</Route>
          <Route path="/boards/:slug/insight">
            <BoardInsight />
          </Route>
          <Route path="/boards/:slug/approvals/:id">{({ id }) => <ApprovalScreen key={id} id={Number(id)} />}</Route>
          <Route path="/boards/:slug/cycles">
            <Cycles />
          </Route>
          <Route path="/boards/:slug/lessons">
            <Lessons />
          </Route>
          <Route path="/boards/:slug/lessons/:id">{({ id }) => <LessonScreen key={id} id={Number(id)} />}</Route>
          <Route path="/boards/:slug/monitors">
            <Monitors />
          </Route>
          <Route path="/boards/:slug/monitors/:id">{({ id }) => <MonitorScreen key={id} id={Number(id)} />}</Route>
          <Route path="/boards/:slug/runners">
            <Runners />
          </Route>
          <Route path="/boards/:slug/settings/:section?">{({ section }) => <Settings section={section} />}</Route>
          <Route>
            <Kanban />
          </Route>
        </Switch>
      </Suspense>
    </BoardContext>
  );
}
