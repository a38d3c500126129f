import "./inbox.css";
import { useState } from "react";
import type { InboxItem } from "../../protocol/inbox.ts";
import type { Status } from "../../protocol/status.ts";
import { Button } from "../ui/Button.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Entry } from "../ui/Group.tsx";
import { InboxEntry } from "./InboxEntry.tsx";
import type { InboxRows } from "./rows.ts";

type Kind = InboxItem["kind"];

const kindNames: Record<Kind, string> = {
  alert: "Alerts",
  approval: "Approvals",
  publication: "Publishing",
  blocked: "Blocked",
  review: "Reviews",
  mention: "Mentions",
  held: "Held comments",
  messages: "Messages",
  lesson: "Lessons",
  promotion: "To promote",
};

/** On a phone the boards come after the inbox, and must not be far down. */
const rowsAtFirst = () => (matchMedia("(max-width: 960px)").matches ? 5 : 25);

export function Inbox({ status, isStale, rows, hold, release }: InboxRows & { status: Status; isStale: boolean }) {
  const { items, total, unlisted, unreachable } = status.inbox;
  const [chosen, setChosen] = useState<Kind>();
  const [most, setMost] = useState(rowsAtFirst);
  const nameOf = (slug: string | null) => status.boards.find((board) => board.slug === slug)?.name;

  const kinds = (Object.keys(kindNames) as Kind[]).filter((kind) => rows.some(({ item }) => item.kind === kind));
  const kind = kinds.find((each) => each === chosen);
  const matching = rows.filter(({ item }) => item.kind === (kind ?? item.kind));
  const hidden = matching.length - most;

  return (
    <section className="group inbox" aria-label="Inbox">
      <div className="group-head">
        <h2>Inbox</h2>
        {rows.some(({ isGone }) => isGone) && (
          <Button look="quiet" onClick={release}>
            Clear answered
          </Button>
        )}
      </div>
      <div className="panel">
        {kinds.length > 1 && (
          <div className="tabs">
            {[undefined, ...kinds].map((each) => (
              <button
                key={each ?? "all"}
                type="button"
                aria-current={each === kind || undefined}
                onClick={() => setChosen(each)}
              >
                {each ? kindNames[each] : "All"}{" "}
                <span className="small">{each ? items.filter((item) => item.kind === each).length : total}</span>
              </button>
            ))}
          </div>
        )}
        <ul className="inbox-entries">
          {unreachable.length > 0 && (
            <Entry aspect="dark" title="There may be more" detail={`No answer from ${unreachable.join(", ")}`} />
          )}
          {matching.slice(0, most).map((row) => (
            <InboxEntry key={row.key} row={row} boardName={nameOf(row.item.board)} hold={() => hold(row)} />
          ))}
          {hidden <= 0 &&
            unlisted.map(({ board, count }) => (
              <Entry
                key={board}
                aspect="dark"
                title={`${count} more ${board ? `on ${nameOf(board)}` : "in Alerts"}`}
                href={board ? `/boards/${board}` : "/alerts"}
              />
            ))}
        </ul>
        {hidden > 0 && (
          <Button look="quiet" onClick={() => setMost(Number.POSITIVE_INFINITY)}>
            Show {hidden} more
          </Button>
        )}
        {rows.length + total + unreachable.length === 0 && (
          <Empty title={isStale ? "Nothing needed you when this was last checked" : "Nothing needs you"}>
            <p>
              Alerts, approvals, blocked tickets, reviews, mentions, messages and lessons from every board arrive here.
            </p>
          </Empty>
        )}
      </div>
    </section>
  );
}
