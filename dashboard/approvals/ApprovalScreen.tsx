import { useQuery } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import { Link } from "wouter";
import { isRefusal } from "../api/errors.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Empty } from "../ui/Empty.tsx";
import { Pending } from "../ui/Pending.tsx";
import { ApprovalCard } from "./ApprovalCard.tsx";

export default function ApprovalScreen({ id }: { id: number }) {
  const query = useQuery(read("getApproval", { slug: useBoard().slug, id }));
  const gone = isRefusal(query.error, "not-found") || isRefusal(query.error, "invalid-input");
  return (
    <div className="page approvals">
      <Link href="/approvals" className="button back" data-look="quiet">
        <ArrowLeft />
        All approvals
      </Link>
      {gone ? <Empty title="There is no such approval">Check the address.</Empty> : <Pending query={query} />}
      {query.data && !gone && <ApprovalCard approval={query.data} />}
    </div>
  );
}
