/** A phone's first screen, held to 120 kB of JavaScript: nothing that it imports may bring in react-aria. */
import "./home.css";
import type { Status } from "../../protocol/status.ts";
import { BoardList } from "../boards/BoardList.tsx";
import { Inbox } from "../inbox/Inbox.tsx";
import { useInboxRows } from "../inbox/rows.ts";
import { useMe } from "../shell/me.ts";
import { SignInLink } from "../sign-in/SignInLink.tsx";
import { Findings } from "../status/Findings.tsx";
import { useStatus } from "../status/freshness.ts";
import { Headline } from "../status/Headline.tsx";
import { NotifyThisDevice } from "../status/NotifyThisDevice.tsx";
import { SelfCheck } from "../status/SelfCheck.tsx";
import { Loading } from "../ui/Pending.tsx";
import { FirstRun } from "./FirstRun.tsx";
import { Monitors } from "./Monitors.tsx";

export default function HomeScreen() {
  const { query, doubt } = useStatus();
  const status = query.data;
  if (query.isPending) return <Loading />;
  return (
    <div className="page home" data-stale={doubt !== null}>
      <Headline status={status} doubt={doubt} answeredAtMs={query.dataUpdatedAt} refresh={() => query.refetch()} />
      {status && <Columns status={status} isStale={doubt !== null} />}
    </div>
  );
}

function Columns({ status, isStale }: { status: Status; isStale: boolean }) {
  const inbox = useInboxRows(status.inbox.items);
  const isQuiet = inbox.rows.length === 0;
  const advice = (
    <>
      <Findings status={status} inInbox={inbox.rows.map(({ item }) => item)} />
      <FirstRun status={status} />
    </>
  );
  return (
    <div className="home-columns">
      <div className="home-column">
        {isQuiet && advice}
        <Inbox status={status} isStale={isStale} {...inbox} />
        {!isQuiet && advice}
      </div>
      <div className="home-column">
        <BoardList status={status} />
        <Monitors boards={status.boards} />
        <SelfCheck status={status} />
        <div className="row devices">
          <SignInLink person={useMe().name}>Pair a phone</SignInLink>
          <NotifyThisDevice />
        </div>
      </div>
    </div>
  );
}
