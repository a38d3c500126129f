import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Publication } from "../../protocol/publishing.ts";
import { headlineOf, publicationPath } from "../../protocol/publishing-words.ts";
import { polled } from "../alerts/polling.ts";
import { read, readAll, readPages } from "../api/queries.ts";
import { BackLink } from "../ui/BackLink.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Entry, Group } from "../ui/Group.tsx";
import { MorePages, Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { PublicationCard } from "./PublicationCard.tsx";
import { publicationSignal } from "./signals.ts";

/** Oldest first. An item that has been answered keeps its place, so that no other slides under a second tap. */
export function Waiting({ queue }: { queue: string | undefined }) {
  const query = useQuery({ ...readAll("listPublications", { queue, needsAnswer: true }), ...polled });
  const [seen, setSeen] = useState<Publication[]>([]);
  const fresh = query.data?.filter(({ id }) => !seen.some((item) => item.id === id)) ?? [];
  if (fresh.length > 0) setSeen([...seen, ...fresh.toReversed()]);
  return (
    <>
      <Pending query={query} />
      {query.data && seen.length === 0 && (
        <Empty title="Nothing waits for you">
          What an agent or a person submits stays here until someone approves it.
        </Empty>
      )}
      {seen.map((item) => (
        <Kept key={item.id} item={item} listed={query.data?.find(({ id }) => id === item.id)} />
      ))}
    </>
  );
}

function Kept({ item, listed }: { item: Publication; listed: Publication | undefined }) {
  const answered = useQuery({ ...read("getPublication", { id: item.id }), enabled: !listed });
  return <PublicationCard item={listed ?? answered.data ?? item} />;
}

export function History({ queue }: { queue: string | undefined }) {
  const query = useInfiniteQuery(readPages("listPublications", { queue }));
  return (
    <>
      {query.data?.length === 0 && (
        <Empty title="No items yet">Every item is listed here, whatever became of it.</Empty>
      )}
      <Group title="Newest first">
        {query.data?.map((item) => {
          const { aspect, word } = publicationSignal(item.state);
          const detail = (
            <>
              {word} · {item.queue} · by {item.submittedBy.name} <Time at={item.createdAt} />
            </>
          );
          return (
            <Entry
              key={item.id}
              aspect={aspect}
              title={headlineOf(item)}
              detail={detail}
              href={publicationPath(item.id)}
            />
          );
        })}
      </Group>
      <MorePages query={query} />
    </>
  );
}

export function ItemPage({ id }: { id: number }) {
  const query = useQuery({ ...read("getPublication", { id }), ...polled });
  return (
    <div className="page publishing">
      <title>{`Item ${id} · Publishing · Signalbox`}</title>
      <BackLink href="/publishing">Publishing</BackLink>
      <h1 className="unseen">Item {id}</h1>
      {query.data && <PublicationCard item={query.data} />}
      <Pending query={query} />
    </div>
  );
}
