import { explain } from "../api/errors.ts";
import { ActionButton } from "./Button.tsx";
import { Notice } from "./Notice.tsx";

interface Read {
  isPending: boolean;
  error: Error | null;
  refetch: () => Promise<unknown>;
}

export function Loading() {
  return (
    <p className="loading" role="status">
      Loading…
    </p>
  );
}

/** Stands in for a read that has not arrived, or says why it failed. Otherwise it is nothing. */
export function Pending({ query }: { query: Read }) {
  if (query.isPending) return <Loading />;
  if (!query.error) return null;
  const retry = <ActionButton action={() => query.refetch()}>Try again</ActionButton>;
  return <Notice aspect="stop" title={explain(query.error)} action={retry} />;
}

/** The foot of a list that is read a page at a time. */
export function MorePages({ query }: { query: Read & { hasNextPage: boolean; fetchNextPage: Read["refetch"] } }) {
  return (
    <>
      <Pending query={query} />
      {query.hasNextPage && (
        <ActionButton look="quiet" action={() => query.fetchNextPage()}>
          Show more
        </ActionButton>
      )}
    </>
  );
}
