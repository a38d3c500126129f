import { and, desc, eq, lt } from "drizzle-orm";
import { type Actor, maySee } from "../../../protocol/actors.ts";
import type { Input } from "../../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../../protocol/paging.ts";
import type { Publication } from "../../../protocol/publishing.ts";
import { describeDestination } from "../../../protocol/publishing-words.ts";
import type { Queue } from "../../../protocol/queues.ts";
import { iso, isoOrNull } from "../../../protocol/time.ts";
import type { Context } from "../../runtime/context.ts";
import { digestOf } from "./moves.ts";
import { inState, needingAnswer, requireQueue, visibleTo } from "./queries.ts";
import { type Outlook, outlookOf } from "./schedule.ts";
import { type Destination, type PublicationRow, publications, type QueueRow } from "./schema.ts";

function showDestination(actor: Actor, to: Destination): Queue["destination"] {
  if (to.type === "webhook") return { type: to.type, host: new URL(to.url).host };
  return { ...to, board: maySee(actor, to.board) ? to.board : null };
}

export function showQueue({ actor }: Context, queue: QueueRow): Queue {
  const { name, purpose, maxChars, rules, paused, quietSeconds, lastDelivery, lastError } = queue;
  return {
    ...{ name, purpose, maxChars, rules, paused, quietSeconds },
    boards: queue.boards?.filter((slug) => maySee(actor, slug)) ?? null,
    destination: showDestination(actor, queue.destination),
    traffic: { lastDelivery, lastError },
  };
}

/** Gives a function that shows items, and plans each queue once however many of them it has. */
export function publicationViewer(ctx: Context): (item: PublicationRow) => Publication {
  const outlooks = new Map<string, Outlook[]>();
  function outlookFor(queue: QueueRow, { id }: PublicationRow) {
    const outlook = outlooks.get(queue.name) ?? [...outlookOf(ctx, queue)];
    outlooks.set(queue.name, outlook);
    return outlook.find((each) => each.id === id);
  }

  return (item) => {
    const { id, board, ticketId, title, content, state, submittedBy, decidedBy, note, attempts, error, job } = item;
    const queue = requireQueue(ctx, item.queue);
    const outlook = state === "approved" ? outlookFor(queue, item) : undefined;
    return {
      ...{ id, queue: queue.name, target: describeDestination(showDestination(ctx.actor, queue.destination)) },
      ...{ board, ticketId, title, content, notBefore: isoOrNull(item.notBefore), digest: digestOf(item) },
      ...{ state, submittedBy, decidedBy, note },
      ...{ plannedAt: isoOrNull(outlook?.at ?? null), waitingFor: outlook?.wait ?? null },
      ...{ attempts, error, job: job && maySee(ctx.actor, job.board) ? job : null },
      ...{ createdAt: iso(item.createdAt), releasedAt: isoOrNull(item.releasedAt) },
    };
  };
}

export function listPublications(ctx: Context, input: Input<"listPublications">) {
  const { queue, board, ticketId, state, needsAnswer, cursor, limit } = input;
  const filters = [
    visibleTo(ctx.actor),
    queue === undefined ? undefined : eq(publications.queue, queue),
    board === undefined ? undefined : eq(publications.board, board),
    ticketId === undefined ? undefined : eq(publications.ticketId, ticketId),
    state && inState([state]),
    needsAnswer ? inState(needingAnswer) : undefined,
    cursor === undefined ? undefined : lt(publications.id, numberInCursor(cursor)),
  ];
  const rows = ctx.db
    .select()
    .from(publications)
    .where(and(...filters))
    .orderBy(desc(publications.id))
    .limit(limit + 1)
    .all();
  return toPage(rows, input, ({ id }) => id, publicationViewer(ctx));
}
