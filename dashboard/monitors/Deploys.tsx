import { useQuery } from "@tanstack/react-query";
import { GitMerge, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Observation } from "../../protocol/monitors.ts";
import { read } from "../api/queries.ts";
import { ticketPath, useBoard } from "../board/context.ts";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";

const icons = { merged: GitMerge, reverted: Undo2 };

interface DeploysProps {
  /** Those that the chart shows, newest first. */
  probes: Observation[];
  slots: number;
  children: ReactNode;
}

/** Marks each merge and revert on a canary's chart, before the first probe that followed it. */
export function Deploys({ probes, slots, children }: DeploysProps) {
  const { slug } = useBoard();
  const query = useQuery(read("listChanges", { slug, merged: true }));
  const since = probes.at(-1)?.at ?? "";
  const marks = (query.data?.items ?? [])
    .flatMap(({ id, ticketId, mergedAt, revertedAt }) =>
      (
        [
          ["merged", mergedAt],
          ["reverted", revertedAt],
        ] as const
      ).flatMap(([what, at]) =>
        at && at >= since ? [{ key: `${what} ${id}`, ticketId, what, at, Icon: icons[what] }] : [],
      ),
    )
    .toSorted((a, b) => a.at.localeCompare(b.at));
  const placeOf = (at: string) => `${100 - (100 * probes.filter((probe) => probe.at >= at).length) / slots}%`;

  return (
    <>
      <div className="deploy-plot">
        {children}
        {marks.map(({ key, what, at, Icon }) => (
          <span key={key} className="deploy-mark" data-what={what} style={{ left: placeOf(at) }}>
            <Icon />
          </span>
        ))}
      </div>
      <ul className="row small deploys" aria-label="Merges and reverts">
        {marks.map(({ key, ticketId, what, at, Icon }) => (
          <li key={key}>
            <Link href={ticketPath(slug, ticketId)} className="button" data-look="quiet" data-what={what}>
              <Icon />#{ticketId} {what} <Time at={at} />
            </Link>
          </li>
        ))}
      </ul>
      {query.isError && <Pending query={query} />}
    </>
  );
}
