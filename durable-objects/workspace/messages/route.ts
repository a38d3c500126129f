/**
 * Which board a message is for, and whether it may start work there. The two are decided apart: whatever a sender
 * writes can steer the first, and only a proved address on that board's list satisfies the second.
 * A reason repeats nothing that the sender wrote.
 */
import { limits } from "../../../protocol/limits.ts";
import type { IncomingMessage, MessageSource, Sender } from "../../../protocol/messages.ts";
import { sameName } from "../../../protocol/words.ts";
import type { BoardRules } from "./rules.ts";

export type Envelope = Pick<IncomingMessage, "source" | "sender" | "recipients" | "board" | "isAutomatic">;
type Board = Pick<BoardRules, "slug" | "senders" | "recipients">;

export interface Circumstances {
  boards: Board[];
  /** The board of the thread that it replies to. */
  threadBoard: string | undefined;
  /** How many of this sender's messages were trusted in the last hour. */
  trustedLately: number;
}

export interface Routing {
  board: string | null;
  trusted: boolean;
  reason: string;
}

export function route(message: Envelope, circumstances: Circumstances): Routing {
  const { board, how } = findBoard(message, circumstances);
  const doubt = whyUntrusted(message, board, circumstances);
  const verdict = doubt ?? (board ? "The sender is verified, and on the board's list" : "A person has to choose one");
  return { board: board?.slug ?? null, trusted: board !== undefined && doubt === null, reason: `${how}. ${verdict}.` };
}

function findBoard(message: Envelope, { boards, threadBoard }: Circumstances): { board?: Board; how: string } {
  const ofThread = boards.find(({ slug }) => slug === threadBoard);
  if (ofThread) return { board: ofThread, how: `It replies to a thread on ${ofThread.slug}` };

  const named = boards.find(({ slug }) => sameName(slug, message.board?.trim() ?? ""));
  if (named) return { board: named, how: `It names the board ${named.slug}` };
  if (message.board) return { how: "It names a board that does not exist" };

  const sentTo = new Set(message.recipients.map((recipient) => recipient.toLowerCase()));
  const addressed = boards.filter(({ recipients }) => recipients.some((each) => sentTo.has(each.toLowerCase())));
  const [only] = addressed;
  if (only && addressed.length === 1) return { board: only, how: `It was sent to a recipient of ${only.slug}` };

  const listing = (only ? addressed : boards).filter((board) => isListed(board, message.source, message.sender));
  const [theirs] = listing;
  if (theirs && listing.length === 1) return { board: theirs, how: `Its sender's board is ${theirs.slug}` };
  return { how: only || theirs ? "It fits more than one board" : "No board has its recipient or its sender" };
}

function whyUntrusted(message: Envelope, board: Board | undefined, { trustedLately }: Circumstances): string | null {
  if (message.isAutomatic) return "It is an automatic message, such as an auto-reply or a bounce";
  if (!message.sender.verified) return "The sender is not verified";
  if (!board) return null;
  if (!isListed(board, message.source, message.sender)) return "The sender is not on the board's list";
  if (trustedLately < limits.messagesPerSenderHour) return null;
  return `The sender has sent more than ${limits.messagesPerSenderHour} messages in an hour`;
}

/** A domain stands for its own addresses, and not for those of its subdomains. */
export function isListed({ senders }: Pick<Board, "senders">, source: MessageSource, { address }: Sender): boolean {
  const [, domain] = /^[^@]+(@[^@]+)$/.exec(address) ?? [];
  if ((source === "email") !== (domain !== undefined)) return false;
  return senders.some((entry) => sameName(entry, address) || sameName(entry, domain ?? address));
}
