/** A phone's first screen, held to 120 kB of JavaScript: nothing that it imports may bring in react-aria. */
import "./status.css";
import { Link } from "wouter";
import type { Status } from "../../protocol/status.ts";
import { MonitorGroups } from "../monitors/MonitorGroups.tsx";
import { useMe } from "../shell/me.ts";
import { SignInLink } from "../sign-in/SignInLink.tsx";
import { Command } from "../ui/Command.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Group } from "../ui/Group.tsx";
import { Loading } from "../ui/Pending.tsx";
import { BoardRow } from "./BoardRow.tsx";
import { useStatus } from "./freshness.ts";
import { NeedsYou } from "./NeedsYou.tsx";
import { NotifyThisDevice } from "./NotifyThisDevice.tsx";
import { SelfCheck } from "./SelfCheck.tsx";
import { Verdict } from "./Verdict.tsx";

export default function StatusScreen() {
  const { query, doubt } = useStatus();
  const status = query.data;
  if (query.isPending) return <Loading />;
  return (
    <div className="page status" data-stale={doubt !== null}>
      <Verdict status={status} doubt={doubt} answeredAtMs={query.dataUpdatedAt} refresh={() => query.refetch()} />
      {status && (
        <div className="status-columns">
          <div>
            {status.boards.length === 0 && <FirstBoard />}
            <NeedsYou status={status} />
            <Monitors status={status} />
          </div>
          <div>
            <Group title="Boards">
              {status.boards.map((board) => (
                <BoardRow key={board.slug} board={board} haltedWithAll={status.halt !== null} />
              ))}
            </Group>
            <SelfCheck status={status} />
            <Devices />
          </div>
        </div>
      )}
    </div>
  );
}

function FirstBoard() {
  return (
    <div className="panel">
      <Empty title="Start with a board">
        <p>A board holds one repository's tickets, agents and monitors. Run this in a repository to set one up:</p>
        <Command text="signalbox init" />
        {useMe().isAdmin && (
          <Link href="/boards" className="button">
            Or make one here
          </Link>
        )}
      </Empty>
    </div>
  );
}

function Monitors({ status: { boards } }: { status: Status }) {
  if (boards[0] && boards.every(({ monitors }) => monitors?.length === 0)) {
    return (
      <div className="panel">
        <Empty title="Nothing is watched yet">
          <p>A canary checks that a site answers as it should. A heartbeat notices when a scheduled job goes quiet.</p>
          <Link href={`/boards/${boards[0].slug}/monitors`} className="button">
            Set up monitors
          </Link>
        </Empty>
      </div>
    );
  }
  const rows = boards.flatMap(({ slug, name, monitors }) =>
    (monitors ?? []).map((monitor) => ({ slug, monitor, board: boards.length > 1 ? name : undefined })),
  );
  return <MonitorGroups rows={rows} />;
}

function Devices() {
  return (
    <div className="row devices">
      <SignInLink person={useMe().name}>Pair a phone</SignInLink>
      <NotifyThisDevice />
    </div>
  );
}
