import { useQuery } from "@tanstack/react-query";
import { readAll } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Fold } from "../ui/Fold.tsx";
import { Pending } from "../ui/Pending.tsx";
import { CycleList } from "./CycleList.tsx";

/** Folded away unless a directive is left open, since the timeline tells the rest too. */
export function TicketCycles({ ticketId }: { ticketId: number }) {
  const query = useQuery(readAll("listCycles", { slug: useBoard().slug, ticketId }));
  const cycles = query.data ?? [];
  if (cycles.length === 0) return query.isError && <Pending query={query} />;
  const open = cycles.flatMap(({ directives }) => directives).filter(({ open }) => open).length;
  const summary = `Sent back ${cycles.length === 1 ? "once" : `${cycles.length} times`}${open > 0 ? `, ${open} still open` : ""}`;
  return (
    <Fold key={open} summary={summary} startOpen={open > 0}>
      <CycleList cycles={cycles} onTicket />
    </Fold>
  );
}
