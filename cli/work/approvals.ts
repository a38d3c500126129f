import type { Approval, ApprovalState } from "../../protocol/approvals.ts";
import { apiAt, type Place } from "../credentials.ts";
import { show, warnIncomplete } from "../output.ts";
import { readAll } from "../pages.ts";
import type { Reference } from "../reference.ts";
import { table } from "../table.ts";
import { findTarget, findTargetOf } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { coloured, facts, heading, paragraphs, relative, section } from "../words.ts";

type ListFlags = Place & { state?: ApprovalState };

/** Numbers repeat from board to board, so a list gives the form that means one approval wherever it is typed. */
const nameOf = ({ board, id }: Approval) => `${board}/${id}`;

async function readApprovals({ state = "pending", ...place }: ListFlags) {
  if (state === "pending" && !place.board) return apiAt(place).listPendingApprovals({});
  const { api, slug } = await findTarget(place);
  return { items: await readAll((paging) => api.listApprovals({ slug, state, ...paging })), unreachable: [] };
}

export async function list(flags: ListFlags): Promise<void> {
  const { items, unreachable } = await readApprovals(flags);
  const words = table(items, {
    approval: nameOf,
    ticket: ({ ticketId }) => (ticketId === null ? "-" : `#${ticketId}`),
    asked: ({ createdAt }) => relative(createdAt),
    title: ({ title }) => title,
  });
  show({ items, unreachable }, items.length > 0 ? words : `No ${flags.state ?? "pending"} approvals.`);
  if (unreachable.length > 0)
    warnIncomplete(`These boards did not answer, and may have more: ${unreachable.join(", ")}.`);
}

export async function view(reference: Reference, flags: Place): Promise<void> {
  const { api, slug, id } = await findTargetOf(reference, flags);
  const approval = await api.getApproval({ slug, id });
  const { state, ticketId, document, decidedBy } = approval;
  const summary = facts({
    State: coloured(state),
    Ticket: ticketId !== null && `#${ticketId}`,
    Document: document && `${document.name}, revision ${document.revision}`,
    "Open questions": document?.openQuestions.map(({ number }) => `Q${number}`).join(", "),
    Asked: `${relative(approval.createdAt)} by ${approval.askedBy.name}`,
    Expires: state === "pending" && relative(approval.expiresAt),
    "Answered by": decidedBy?.name,
    Note: approval.note,
  });
  show(
    approval,
    paragraphs(`${heading(`${nameOf(approval)} ${approval.title}`)}\n${summary}`, section("It asks", approval.content)),
  );
}

/** An approval's content never changes under its number, so the digest that is read here is of what `show` printed. */
export async function decide(
  decision: "approved" | "rejected",
  reference: Reference,
  flags: Place & { note?: string },
) {
  const { api, slug, id } = await findTargetOf(reference, flags);
  const { digest } = await api.getApproval({ slug, id });
  const approval = await api.decideApproval({ slug, id, digest, decision, note: flags.note });
  show(approval, oneLine(`${nameOf(approval)} is ${approval.state}: ${approval.title}`));
}
