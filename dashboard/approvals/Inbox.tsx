import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Approval } from "../../protocol/approvals.ts";
import { read, SLOW_POLL_MS } from "../api/queries.ts";
import { BoardContext } from "../board/context.ts";
import { Empty } from "../ui/Empty.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { ApprovalCard } from "./ApprovalCard.tsx";

const keyOf = ({ board, id }: Approval) => `${board}/${id}`;

/** One that has ended keeps its place, so that no other slides under a finger that is about to approve. */
function useEverShown(pending: Approval[]): Approval[] {
  const [shown, setShown] = useState<Approval[]>([]);
  const known = new Set(shown.map(keyOf));
  const fresh = pending.filter((approval) => !known.has(keyOf(approval)));
  if (fresh.length > 0) setShown([...shown, ...fresh]);
  return shown;
}

export default function Inbox() {
  const query = useQuery({ ...read("listPendingApprovals", {}), refetchInterval: SLOW_POLL_MS });
  const { items = [], unreachable = [] } = query.data ?? {};
  const shown = useEverShown(items);
  const waiting = new Set(items.map(keyOf));
  return (
    <div className="page approvals">
      <title>Approvals · Signalbox</title>
      <div className="row">
        <h1 className="grow">Approvals</h1>
        {shown.length > 0 && <span className="soft">{items.length || "None"} waiting</span>}
      </div>
      <Pending query={query} />
      {unreachable.length > 0 && (
        <Notice aspect="caution" title="This list may be incomplete.">
          No answer from {unreachable.join(", ")}.
        </Notice>
      )}
      {query.isSuccess && shown.length === 0 && unreachable.length === 0 && (
        <Empty title="Nothing waits for your approval">
          <p>An agent whose autonomy is “Ask first” asks here before each job, and so can an automation's step.</p>
        </Empty>
      )}
      {shown.map((approval) => (
        <Item key={keyOf(approval)} approval={approval} waits={waiting.has(keyOf(approval))} />
      ))}
    </div>
  );
}

function Item({ approval, waits }: { approval: Approval; waits: boolean }) {
  const { board: slug, id } = approval;
  const board = useQuery(read("getBoard", { slug }));
  const ended = useQuery({ ...read("getApproval", { slug, id }), enabled: !waits });
  if (!board.data) return <Pending query={board} />;
  return (
    <BoardContext value={board.data}>
      <ApprovalCard approval={ended.data ?? approval} />
    </BoardContext>
  );
}
