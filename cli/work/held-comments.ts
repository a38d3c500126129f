import type { HeldComment } from "../../protocol/issues.ts";
import type { Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { show } from "../output.ts";
import type { Reference } from "../reference.ts";
import { findTargetOf } from "../target.ts";
import { quoted, unhidden } from "../terminal.ts";
import { heading, paragraphs, relative } from "../words.ts";
import { ticketUrl } from "./describe-ticket.ts";

const describe = ({ id, login, createdAt, body }: HeldComment) =>
  `${heading(`Comment ${id} by ${login} (untrusted), ${relative(createdAt)}`)}\n${quoted(unhidden(body))}`;

export async function list(reference: Reference, flags: Place): Promise<void> {
  const { api, slug, id } = await findTargetOf(reference, flags);
  const { issue } = await api.getTicketIssue({ slug, id });
  if (!issue) throw new CommandFailure(`Ticket #${id} has no GitHub issue.`);
  show({ items: issue.held }, paragraphs(...issue.held.map(describe)) || `Ticket #${id} holds no comments.`);
}

export async function accept(reference: Reference, commentId: number, flags: Place): Promise<void> {
  const target = await findTargetOf(reference, flags);
  const { api, slug, id } = target;
  const made = await api.acceptHeldComment({ slug, id, commentId });
  show(made, `Passed on comment ${commentId}, quoted in one of your own on ${ticketUrl(target, id)}`);
}

export async function dismiss(reference: Reference, commentId: number, flags: Place): Promise<void> {
  const { api, slug, id } = await findTargetOf(reference, flags);
  await api.dismissHeldComment({ slug, id, commentId });
  show({ ticketId: id, commentId }, `Dismissed comment ${commentId}. It stays on GitHub.`);
}
