/** What the briefing's rules are given, and what they return. */
import type { BriefingItem, Section, Survey } from "../../protocol/briefing.ts";
import type { Inbox } from "../../protocol/inbox.ts";
import type { BoardStatus, WorkStatus } from "../../protocol/status.ts";
import { dollars, roughDuration } from "../../protocol/words.ts";
import type { Facts } from "../status/judge.ts";

export interface Clock {
  now: number;
  timeZone: string;
}

export interface Known extends Clock {
  status: Facts;
  inbox: Inbox;
  /** Of the boards that answered. */
  boards: SurveyedBoard[];
  unreachable: string[];
}

export type SurveyedBoard = BoardStatus & Survey & { work: WorkStatus };

export interface Draft extends Partial<Pick<BriefingItem, "detail" | "since" | "dueAt">> {
  kind: string;
  board: string | null;
  /** With the kind and the board, its identity. It holds no age, count or wording, or a mark would not last. */
  occurrence: (string | number | null)[];
  section: Section;
  title: string;
  reason: string;
  path: string;
}

export const aboutTicket = (board: string, { id, title }: { id: number; title: string }) => ({
  board,
  title: `#${id} ${title}`,
  path: `/boards/${board}/tickets/${id}`,
});

export const distance = ({ now }: Clock, time: string) => roughDuration(Math.abs(now - Date.parse(time)));

export const priceOn = (amountUsd: number, ...boards: SurveyedBoard[]) =>
  `${dollars(amountUsd)}${boards.every(({ work }) => work.billing === "subscription") ? " API equivalent" : ""}`;
