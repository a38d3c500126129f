import { useQuery } from "@tanstack/react-query";
import { isRefusal } from "../api/errors.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { BackLink } from "../ui/BackLink.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Pending } from "../ui/Pending.tsx";
import { ApprovalCard } from "./ApprovalCard.tsx";

export default function ApprovalScreen({ id }: { id: number }) {
  const query = useQuery(read("getApproval", { slug: useBoard().slug, id }));
  const gone = isRefusal(query.error, "not-found") || isRefusal(query.error, "invalid-input");
  return (
    <div className="page approvals">
      <BackLink href="/">Inbox</BackLink>
      {gone ? <Empty title="There is no such approval">Check the address.</Empty> : <Pending query={query} />}
      {query.data && !gone && <ApprovalCard approval={query.data} />}
    </div>
  );
}
