/** A document while it is being written: what its writer is given, and the answers to its open questions. */
import { numbersAnswered, openQuestionsIn } from "../../../protocol/open-questions.ts";
import type { Comment } from "../../../protocol/tickets.ts";
import type { DocumentText, Draft } from "../../../protocol/workflow.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { findLatest } from "../documents/documents.ts";
import type { JobRow } from "../ledger/schema.ts";
import { addComment, findComment } from "../tickets/comments.ts";
import { profileOf } from "../tickets/members.ts";
import { findTicket } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { RELATED_WORK } from "./related.ts";
import { allStages, isAt, stageOf } from "./stages.ts";

function textOf(ctx: BoardContext, { id }: TicketRow, name: string): DocumentText | null {
  const latest = findLatest(ctx, { id, name });
  return latest ? { name, revision: latest.revision, body: latest.body } : null;
}

/**
 * `comments` are those that it is to respond to. A writer that is mentioned after its stage still has its document,
 * unless the code is now its to write.
 */
export function draftFor(ctx: BoardContext, job: JobRow, ticket: TicketRow, comments: Comment[]): Draft | null {
  const own = allStages(ctx).filter(({ writer }) => writer === job.agent);
  const implementsIt = ticket.assignee === job.agent && profileOf(ctx, job.agent).access === "write";
  const stage =
    own.find((each) => isAt(ctx, ticket, each)) ??
    own.find(({ document }) => !implementsIt && textOf(ctx, ticket, document));
  if (!stage) return null;

  const current = textOf(ctx, ticket, stage.document);
  const questions = openQuestionsIn(current?.body ?? "");
  const answered = comments.flatMap(({ id: commentId, body }) => {
    const numbers = numbersAnswered(body);
    return questions.filter(({ number }) => numbers.includes(number)).map((question) => ({ ...question, commentId }));
  });
  return { document: stage.document, current, answered, relatedWork: textOf(ctx, ticket, RELATED_WORK)?.body ?? null };
}

const named = (numbers: number[]) => numbers.map((number) => `Q${number}`).join(", ");

/** At once, and not a run later, since the person is still there to put it right. */
export function replyToUnknownNumbers(ctx: BoardContext, { ticketId, actor, data }: FreshEvent<"comment.added">): void {
  if (actor.kind !== "person" || data.note) return;
  const answered = numbersAnswered(findComment(ctx, data.commentId)?.body ?? "");
  const ticket = answered.length > 0 && findTicket(ctx, ticketId);
  const stage = ticket && stageOf(ctx, ticket);
  if (!ticket || !stage) return;

  const open = openQuestionsIn(textOf(ctx, ticket, stage.document)?.body ?? "").map(({ number }) => number);
  const unknown = answered.filter((number) => !open.includes(number));
  if (unknown.length === 0) return;
  const reply = [
    `The ${stage.document} has no open question ${named(unknown)}.`,
    open.length > 0 ? `It asks ${named(open)}.` : "It asks none.",
    `${stage.writer} still reads your comment.`,
  ];
  addComment(ctx, ticket.id, reply.join(" "), true);
}
