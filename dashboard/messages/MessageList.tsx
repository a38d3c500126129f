import "../ui/group.css";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Message } from "../../protocol/messages.ts";
import { readPages } from "../api/queries.ts";
import { useBoardOptions } from "../boards/options.ts";
import { Empty } from "../ui/Empty.tsx";
import { Select } from "../ui/Field.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { MorePages } from "../ui/Pending.tsx";
import { useParam } from "../ui/param.ts";
import { Time } from "../ui/Time.tsx";
import { MessageActions } from "./MessageActions.tsx";
import { pollFor, signalOf, subjectOf } from "./signals.ts";
import { From, TicketLink } from "./Whereabouts.tsx";

export const views = {
  waiting: {
    name: "Waiting",
    empty: "No message waits",
    advice: "Mail and Slack messages from anyone who is not on a board's list wait here, out of every agent's reach.",
  },
  dead: {
    name: "Dead letters",
    empty: "There is no dead letter",
    advice: "A message that cannot be read, or that its board refuses, is kept here with the reason.",
  },
  any: {
    name: "Recent",
    empty: "No message has come",
    advice: "Connect email or Slack under Workspace. Then list a board's senders in its settings, under Messages.",
  },
};

export function MessageList({ view }: { view: keyof typeof views }) {
  const [board, setBoard] = useParam("board");
  const options = useBoardOptions("Every board", board || undefined);
  const query = useInfiniteQuery({
    ...readPages("listMessages", { state: view === "any" ? undefined : view, board: board || undefined, limit: 25 }),
    refetchInterval: ({ state }) => pollFor(state.data?.pages.flatMap(({ items }) => items)),
  });
  return (
    <>
      <search className="message-filter">
        <Select
          name="board"
          label="Board"
          hideLabel
          {...{ options }}
          value={board}
          onChange={(event) => setBoard(event.target.value)}
        />
      </search>
      {query.data?.length === 0 && <Empty title={views[view].empty}>{views[view].advice}</Empty>}
      {Boolean(query.data?.length) && (
        <ul className="panel rows" aria-label={views[view].name}>
          {query.data?.map((message) => (
            <MessageRow key={message.id} message={message} />
          ))}
        </ul>
      )}
      <MorePages query={query} />
    </>
  );
}

function MessageRow({ message }: { message: Message }) {
  return (
    <li className="message-row">
      <div className="grow stack tight">
        <div>
          <Link href={`/messages/${message.id}`}>
            <strong>{subjectOf(message)}</strong>
          </Link>
          <p className="soft small">
            <From message={message} /> · <Time at={message.receivedAt} />
          </p>
        </div>
        {message.excerpt && <p className="message-excerpt">{message.excerpt}</p>}
        <p className="soft small">
          <Lamp {...signalOf(message)} /> <TicketLink message={message} /> {message.reason}
        </p>
      </div>
      <MessageActions message={message} />
    </li>
  );
}
