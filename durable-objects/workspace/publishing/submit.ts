import { and, eq, or, sql } from "drizzle-orm";
import { IMPROVER } from "../../../protocol/agent-names.ts";
import { authorOf } from "../../../protocol/calls.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { countChars, headlineOf } from "../../../protocol/publishing-words.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { type Context, randomId } from "../../runtime/context.ts";
import { countRows } from "../../runtime/sql.ts";
import { askForApproval, tellTicket } from "./moves.ts";
import { allQueues, inState, isOpenTo, openStates, publicationsWhere } from "./queries.ts";
import { type PublicationRow, publications, type QueueRow } from "./schema.ts";

type Submission = Input<"submitPublication">;
type Origin = Pick<PublicationRow, "queue" | "ticketId" | "run"> & { board: string };
type Wording = Pick<PublicationRow, "title" | "content" | "notBefore">;

export function submit(ctx: Context, input: Submission): PublicationRow {
  const { actor, db, now } = ctx;
  const { slug, content, title = null, notBefore } = input;
  if (actor.job?.agent === IMPROVER) throw refuse("forbidden", `The ${IMPROVER} only reads, and publishes nothing.`);
  const queue = queueFor(ctx, input);
  requireFit(queue, content);

  const run = actor.run && actor.job ? { id: actor.run.id, jobId: actor.job.id } : null;
  const origin = {
    queue: queue.name,
    board: slug,
    run,
    ticketId: actor.job ? actor.job.ticketId : (input.ticketId ?? null),
  };
  const wording = { title, content, notBefore: notBefore ? Date.parse(notBefore) : null };
  const repeated = findRepeated(ctx, origin, wording, input.another);
  if (repeated) return repeated;
  requireRoom(ctx, origin);

  const item = db
    .insert(publications)
    .values({
      ...{ ...origin, ...wording, key: randomId(ctx) },
      ...{ state: "pending", submittedBy: authorOf(actor), createdAt: now, since: now },
    })
    .returning()
    .get();
  askForApproval(ctx, item);
  tellTicket(ctx, item);
  return item;
}

function queueFor(ctx: Context, { slug, queue: name }: Submission): QueueRow {
  const open = allQueues(ctx).filter((queue) => isOpenTo(queue, slug));
  const queue = open.find((each) => each.name === name);
  if (queue) return queue;
  const advice = open.length > 0 ? `Use one of: ${open.map((each) => each.name).join(", ")}` : "An admin can add one";
  throw refuseField("queue", `No queue "${name}" is open to the board ${slug}. ${advice}`);
}

export function requireFit({ name, maxChars }: QueueRow, content: string): void {
  const chars = countChars(content);
  if (chars > maxChars) throw refuseField("content", `It has ${chars} characters, and ${name} takes up to ${maxChars}`);
}

/** A run that is tried again may say the same, which gives the earlier item, or say it in other words, which is refused. */
function findRepeated(ctx: Context, origin: Origin, { title, content, notBefore }: Wording, another: boolean) {
  const { queue, board, ticketId, run } = origin;
  const onBoard = and(eq(publications.queue, queue), eq(publications.board, board));
  const sameWords = and(eq(publications.content, content), sql`${publications.title} is ${title}`);
  const open = publicationsWhere(ctx, and(onBoard, inState(openStates), sameWords));
  // The same words may be meant for two dates, but a run that is tried again may only have worked its date out anew.
  if (!run || another) return open.find((item) => item.notBefore === notBefore);
  if (open[0]) return open[0];

  const sameJob = sql`${publications.run} ->> 'jobId' = ${run.jobId}`;
  const sameTicket = sql`${publications.ticketId} = ${ticketId}`;
  const ended = publicationsWhere(ctx, and(onBoard, or(sameJob, sameTicket), sameWords)).at(-1);
  if (ended) return ended;

  const stands = or(and(sameJob, inState([...openStates, "published"])), and(sameTicket, inState(openStates)));
  const earlier = publicationsWhere(ctx, and(onBoard, stands, sql`${publications.run} ->> 'id' <> ${run.id}`)).at(-1);
  if (!earlier) return undefined;
  throw refuse(
    "conflict",
    `An earlier run already submitted item ${earlier.id} for this work, and it is ${earlier.state}: "${headlineOf(earlier)}". ` +
      "If yours is a different item, submit it with `another` set to true.",
  );
}

function requireRoom({ db }: Context, { queue, board }: Origin): void {
  const pending = countRows(db, publications, and(inState(["pending"], queue), eq(publications.board, board)));
  if (pending >= limits.pendingPublications) {
    throw refuse(
      "conflict",
      `${pending} of this board's items wait for approval in ${queue}. A person must answer some first.`,
    );
  }
  if (countRows(db, publications, inState(openStates, queue)) >= limits.openPublications) {
    throw refuse(
      "conflict",
      `The queue ${queue} is full, with ${limits.openPublications} items. Submit it when some have left.`,
    );
  }
}
