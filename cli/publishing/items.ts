import { limits } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/operations.ts";
import type { Publication, PublicationState } from "../../protocol/publishing.ts";
import { headlineOf, revealed } from "../../protocol/publishing-words.ts";
import { type BodyFlags, readBody } from "../body.ts";
import { apiAt, type Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { say, show } from "../output.ts";
import { readAll } from "../pages.ts";
import { table } from "../table.ts";
import { findTarget } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { coloured, facts, heading, paragraphs, relative, section } from "../words.ts";

type AnswerFlags = Place & { digest?: string; note?: string };
type WordingFlags = Place & BodyFlags & { title?: string; notBefore?: string };

const shortDigest = ({ digest }: Publication) => digest.slice(0, 12);

export async function list(flags: Place & { queue?: string; state?: PublicationState | "all"; limit?: number }) {
  const { queue, board, state, limit } = flags;
  const which = { queue, board, state: state === "all" ? undefined : state, needsAnswer: state === undefined };
  const api = apiAt(flags);
  const items = await readAll((paging) => api.listPublications({ ...which, ...paging }), limit);
  const words = table(items, {
    item: ({ id }) => id,
    queue: ({ queue }) => queue,
    board: ({ board }) => board ?? "-",
    state: ({ state }) => coloured(state),
    submitted: ({ createdAt }) => relative(createdAt),
    headline: headlineOf,
  });
  show({ items }, items.length > 0 ? words : state ? "No such items." : "Nothing waits for a person.");
}

function describe(item: Publication): string {
  const { id, queue, board, ticketId, title, content, plannedAt, releasedAt } = item;
  const summary = facts({
    State: coloured(item.state),
    "Goes to": item.target,
    Submitted: `${relative(item.createdAt)} by ${item.submittedBy.name}`,
    From: board && (ticketId === null ? board : `${board}/${ticketId}`),
    "Not before": item.notBefore,
    "Goes out": plannedAt && relative(plannedAt),
    Waits: item.waitingFor?.message,
    Left: releasedAt && relative(releasedAt),
    "Answered by": item.decidedBy?.name,
    Note: item.note,
    Error: item.error,
    Digest: shortDigest(item),
  });
  return paragraphs(
    `${heading(`Item ${id} for ${queue}`)}\n${summary}`,
    section("Title", revealed(title ?? "")),
    section("Content", revealed(content)),
  );
}

function showState(item: Publication): void {
  const when = item.plannedAt && item.waitingFor ? `It goes out ${relative(item.plannedAt)}.` : "";
  show(
    item,
    oneLine(`Item ${item.id} is ${item.state}. ${item.waitingFor ? `${item.waitingFor.message}.` : ""} ${when}`),
  );
}

export async function view(id: number, flags: Place): Promise<void> {
  const item = await apiAt(flags).getPublication({ id });
  show(item, describe(item));
}

export async function submit(queue: string, flags: WordingFlags & { ticket?: number }): Promise<void> {
  const content = await readBody(flags, limits.publicationChars);
  if (content === undefined) throw new CommandFailure("Give the content with --body or --body-file.");
  const { api, slug } = await findTarget(flags);
  const { title, notBefore, ticket: ticketId } = flags;
  showState(await api.submitPublication({ slug, queue, content, title, notBefore, ticketId }));
}

export async function edit(id: number, flags: WordingFlags): Promise<void> {
  const content = await readBody(flags, limits.publicationChars);
  const api = apiAt(flags);
  const { digest } = await api.getPublication({ id });
  const [title, notBefore] = [flags.title, flags.notBefore].map((typed) => (typed === "" ? null : typed));
  showState(await api.editPublication({ id, digest, content, title, notBefore }));
}

/** An item can change under its number, so whatever sends it takes the digest of what the person read. */
async function digestAsRead(id: number, flags: AnswerFlags): Promise<string> {
  const item = await apiAt(flags).getPublication({ id });
  if (flags.digest === item.digest || flags.digest === shortDigest(item)) return item.digest;
  say(describe(item), "");
  const opening =
    flags.digest === undefined ? "Nothing was done" : `That is not the digest of item ${id}, which may have changed`;
  throw new CommandFailure(`${opening}. If this is what should go out, add --digest ${shortDigest(item)}.`);
}

export async function approve(id: number, flags: AnswerFlags): Promise<void> {
  const digest = await digestAsRead(id, flags);
  showState(await apiAt(flags).decidePublication({ id, digest, decision: "approved", note: flags.note }));
}

export async function reject(id: number, flags: AnswerFlags): Promise<void> {
  const api = apiAt(flags);
  const { digest } = await api.getPublication({ id });
  showState(await api.decidePublication({ id, digest, decision: "rejected", note: flags.note }));
}

export const withdraw = async (id: number, flags: AnswerFlags) =>
  showState(await apiAt(flags).withdrawPublication({ id, note: flags.note }));

export async function settle(id: number, answer: Request<"settlePublication">["answer"], flags: AnswerFlags) {
  const api = apiAt(flags);
  const digest = answer === "send-again" ? await digestAsRead(id, flags) : (await api.getPublication({ id })).digest;
  showState(await api.settlePublication({ id, digest, answer, note: flags.note }));
}
