import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { readAll } from "../api/queries.ts";
import { ticketPath, useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { RevertButton } from "./RevertButton.tsx";

/** For the banner of a regression's halt. Once a repair has been merged, the revert is no longer the thing to offer. */
export function RegressionRemedy({ ticketId }: { ticketId: number }) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const latest = useQuery(readAll("listChanges", { slug, ticketId })).data?.find(({ mergedAt }) => mergedAt);
  const outcome = latest?.watch?.outcome;
  const isBlamed = latest?.state === "merged" && ["regression", "suspect-markers", "ambiguous"].includes(outcome ?? "");
  return (
    <>
      <Link href={ticketPath(slug, ticketId)} className="button">
        Open #{ticketId}
      </Link>
      {canEdit && isBlamed && <RevertButton id={latest.id} ticketId={ticketId} />}
    </>
  );
}
