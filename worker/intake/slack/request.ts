/** What a slash command and a mention have in common: a line that asks for something, and the answer to it. */
import type { Sender } from "../../../protocol/messages.ts";
import type { Caller } from "../../../protocol/operations.ts";
import type { SlackPlace } from "../../../protocol/slack.ts";
import { toMarkdown } from "./markup.ts";

export interface SlackRequest {
  deliveryId: string;
  threadKeys: string[];
  sender: Sender;
  place: SlackPlace;
  /** In Slack's markup, without the command or the mention. */
  text: string;
}

export interface Answer {
  text: string;
  /** Its thread will say so too. */
  isTaken: boolean;
}

/** `board:shop #12 …`, where either may be left out. */
const ADDRESSING = /^(?:board: ?(?<board>[\w-]+)(?:\s+|$))?(?:#(?<ticket>[1-9]\d{0,14}):?(?:\s+|$))?/i;

const helpFor = (trigger: string, user: string) =>
  [
    `\`${trigger} The footer overlaps the form\` files a ticket. Its first line is the title.`,
    `\`${trigger} #12 It happens on phones too\` comments on a ticket, and so does a mention in its thread.`,
    `\`${trigger} board:shop …\` names the board, where the channel does not settle it.`,
    `Only those on a board's list of senders can start an agent. Your member ID is \`${user}\`.`,
  ].join("\n");

/** `trigger` is what the person typed to get here. */
export async function takeRequest(call: Caller, trigger: string, request: SlackRequest): Promise<Answer> {
  const { deliveryId, sender, place } = request;
  const markdown = toMarkdown(request.text);
  const { board = null, ticket } = ADDRESSING.exec(markdown)?.groups ?? {};
  const text = markdown.replace(ADDRESSING, "");
  if (/^(help)?[.!?]?$/i.test(text)) return { text: helpFor(trigger, place.user), isTaken: false };

  const { id, reason, trusted } = await call("receiveMessage", {
    ...{ source: "slack", deliveryId, sender, board, text, subject: "", attachments: [], isAutomatic: false },
    // A ticket that is named comes before the thread's.
    ...(ticket ? { ticketId: Number(ticket), threadKeys: [] } : { threadKeys: request.threadKeys }),
    recipients: [place.channel],
    replyTo: place,
  });
  if (!trusted) return { text: heldBecause(reason, sender, place), isTaken: false };

  const message = await call("getMessage", { id });
  if (message.state === "dead") return { text: `This was kept, but not filed. ${message.reason}`, isTaken: false };
  if (message.ticketId === null) return { text: `Taken for ${message.board}. I will post its number.`, isTaken: true };
  return { text: `${ticket ? "Added to" : "Filed as"} ${message.board} #${message.ticketId}.`, isTaken: true };
}

/** Somebody from another organisation is told nothing of the boards. */
function heldBecause(reason: string, sender: Sender, { channel, user }: SlackPlace): string {
  const held = "This is kept for a person to look at, and has started nothing.";
  return sender.verified
    ? `${held} ${reason} An admin can list you as \`${user}\`, and this channel as \`${channel}\`.`
    : held;
}
