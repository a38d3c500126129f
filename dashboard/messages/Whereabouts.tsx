import { Link } from "wouter";
import type { Message } from "../../protocol/messages.ts";
import { ticketPath } from "../board/context.ts";

/** The address comes first, since anyone can give any name. */
export function From({ message: { sender, source } }: { message: Message }) {
  return (
    <>
      <bdi>{sender.address || "No sender"}</bdi>
      {sender.name && <bdi> “{sender.name}”</bdi>}, {sender.verified ? "verified" : "not verified"},{" "}
      {source === "email" ? "by email" : "on Slack"}
    </>
  );
}

export function TicketLink({ message: { board, ticketId } }: { message: Message }) {
  if (board === null || ticketId === null) return null;
  return (
    <Link href={ticketPath(board, ticketId)} className="message-ticket">
      {board} #{ticketId}
    </Link>
  );
}
