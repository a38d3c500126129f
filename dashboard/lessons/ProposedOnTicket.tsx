import { useQuery } from "@tanstack/react-query";
import { readAll } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Pending } from "../ui/Pending.tsx";
import { LessonCard } from "./LessonCard.tsx";

export function ProposedOnTicket({ ticketId }: { ticketId: number }) {
  const query = useQuery(readAll("listLessons", { slug: useBoard().slug, ticketId, state: "proposed" }));
  if (query.isError) return <Pending query={query} />;
  return query.data?.map((lesson) => <LessonCard key={lesson.id} lesson={lesson} />);
}
