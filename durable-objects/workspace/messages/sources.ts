/** How each source answers. A listener runs once for each piece of news, in the transaction that records it. */
import type { MessageSource, ReplyTo, Sender, TicketOutcome } from "../../../protocol/messages.ts";
import type { Context } from "../../runtime/context.ts";
import { tellSlack } from "../slack/news.ts";

/** Only ever for a verified sender who is on the board's list: a stranger, or an auto-reply, is told nothing. */
export interface News extends Omit<TicketOutcome, "kind"> {
  /** "filed" and "commented" say what the message itself became. */
  kind: TicketOutcome["kind"] | "filed" | "commented";
  board: string;
  sender: Sender;
  replyTo: ReplyTo;
}

export const listeners: Partial<Record<MessageSource, (ctx: Context, news: News) => void>> = { slack: tellSlack };
