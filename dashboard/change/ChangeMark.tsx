import { useQuery } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import type { Job } from "../../protocol/jobs.ts";
import { readAll } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Lamp } from "../ui/Lamp.tsx";
import { changeSignal } from "./signals.ts";

/** On the card of a ticket with an unmerged change. All cards share one read. A job has a lamp of its own. */
export function ChangeMark({ ticketId, job }: { ticketId: number; job: Job | undefined }) {
  const open = useQuery(readAll("listChanges", { slug: useBoard().slug, state: "open" })).data;
  const change = open?.find((each) => each.ticketId === ticketId);
  if (change && !job) return <Lamp {...changeSignal(change)} />;
  return (
    <span className="card-fact">
      <GitBranch />
      {change ? changeSignal(change, job).word : "Unmerged"}
    </span>
  );
}
