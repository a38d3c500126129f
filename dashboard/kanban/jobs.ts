/** The cards' jobs, in one read. When the queue is longer than a page, that read is of the cards on screen only. */
import { queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Board } from "../../protocol/boards.ts";
import type { Job } from "../../protocol/jobs.ts";
import { limits } from "../../protocol/limits.ts";
import { api, queryClient, SLOW_POLL_MS } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { currentJob } from "../runs/signals.ts";
import { keepFocusInSight } from "./focus.ts";

const SCROLL_PAUSE_MS = 250;

const onScreen = new Set<{ ticketId: number }>();
let pause: ReturnType<typeof setTimeout> | undefined;

const isCrowded = ({ jobs }: Board) => jobs.ready + jobs.running > limits.pageItems;

function cardJobs(board: Board) {
  const { slug } = board;
  return queryOptions({
    queryKey: ["listJobs", { slug }, isCrowded(board) ? "on screen" : "open"],
    async queryFn() {
      const shown = [...onScreen].slice(-limits.pageItems).map(({ ticketId }) => ticketId);
      const ticketIds = isCrowded(board) ? shown : undefined;
      if (ticketIds?.length === 0) return [];
      return (await api.listJobs({ slug, open: true, ticketIds, limit: limits.pageItems })).items;
    },
  });
}

export function useCardJobs(): void {
  useQuery({ ...cardJobs(useBoard()), refetchInterval: SLOW_POLL_MS, notifyOnChangeProps: [] });
}

export function useCardJob(ticketId: number): Job | undefined {
  const board = useBoard();
  const crowded = isCrowded(board);

  useEffect(() => {
    if (!crowded) return;
    const card = { ticketId };
    onScreen.add(card);
    clearTimeout(pause);
    const queryKey = ["listJobs", { slug: board.slug }, "on screen"];
    pause = setTimeout(() => keepFocusInSight(queryClient.invalidateQueries({ queryKey })), SCROLL_PAUSE_MS);
    return () => void onScreen.delete(card);
  }, [board.slug, crowded, ticketId]);

  const select = (jobs: Job[]) => currentJob(jobs.filter((job) => job.ticketId === ticketId));
  return useQuery({ ...cardJobs(board), enabled: false, select }).data;
}
