import { useQuery } from "@tanstack/react-query";
import { readAll } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Pending } from "../ui/Pending.tsx";
import { PublicationCard } from "./PublicationCard.tsx";

export function TicketPublications({ ticketId }: { ticketId: number }) {
  const query = useQuery(readAll("listPublications", { board: useBoard().slug, ticketId }));
  if (query.isError) return <Pending query={query} />;
  return query.data?.map((item) => <PublicationCard key={item.id} item={item} />);
}
