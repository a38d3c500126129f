import { createContext, use } from "react";
import type { Board } from "../../protocol/boards.ts";

export const BoardContext = createContext<Board | null>(null);

export function useBoard(): Board {
  const board = use(BoardContext);
  if (!board) throw new Error("useBoard needs a board above it");
  return board;
}

export const ticketPath = (slug: string, id: number) => `/boards/${slug}/tickets/${id}`;
export const jobPath = (slug: string, id: number) => `/boards/${slug}/jobs/${id}`;
export const runsPath = (slug: string) => `/boards/${slug}/runs`;
export const runPath = (slug: string, id: string) => `${runsPath(slug)}/${id}`;
export const insightPath = (slug: string) => `/boards/${slug}/insight`;
export const approvalPath = (slug: string, id: number) => `/boards/${slug}/approvals/${id}`;
export const automationsPath = (slug: string) => `/boards/${slug}/automations`;

/** An automation's id may hold any character, so it is kept out of the path. */
export const automationPath = (slug: string, id: string) =>
  `${automationsPath(slug)}/edit?${new URLSearchParams({ id })}`;

export const isAgent = (board: Board, name: string | null) =>
  board.members.some((member) => member.name === name && member.kind === "agent");

export const roleOf = (board: Board, status: string) =>
  board.columns.find((column) => column.name === status)?.role ?? null;
