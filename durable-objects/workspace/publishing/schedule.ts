/** Puts a queue's approved items to the rules, with what else holds them back: halts, a pause, a failed attempt. */
import type { PublicationWait } from "../../../protocol/publishing.ts";
import type { QueueRules } from "../../../protocol/queues.ts";
import { SECOND } from "../../../protocol/time.ts";
import { duration } from "../../../protocol/words.ts";
import type { Context } from "../../runtime/context.ts";
import { halt } from "../schema.ts";
import { inState, releasedStates } from "./queries.ts";
import { plan, type Release, type Rule, type Slot } from "./rules.ts";
import { haltedBoards, publications, type QueueRow } from "./schema.ts";

export interface Outlook {
  id: number;
  /** Null for an item that is held until a person acts. */
  at: number | null;
  wait: PublicationWait | null;
}

/** What will become of each approved item. Those with a time come first, in order, and each is worked out when asked for. */
export function* outlookOf(ctx: Context, queue: QueueRow): Generator<Outlook> {
  const { id, board, notBefore, approvedAt } = publications;
  const approved = ctx.db
    .select({ id, board, notBefore })
    .from(publications)
    .where(inState(["approved"], queue.name))
    .orderBy(approvedAt, id)
    .all();
  if (approved.length === 0) return;

  const whyHeld = holdsOn(ctx, queue);
  const free = approved.filter((item) => !whyHeld(item.board));
  const from = Math.max(ctx.now, queue.retryAt ?? 0);
  for (const slot of plan(queue.rules, releasesOf(ctx, queue), free, from)) {
    const { notBefore = null } = free.find((item) => item.id === slot.id) ?? {};
    yield { id: slot.id, at: slot.at, wait: slot.at > ctx.now ? explain(queue, slot, notBefore) : null };
  }
  for (const item of approved) {
    const wait = whyHeld(item.board);
    if (wait) yield { id: item.id, at: null, wait };
  }
}

/** Gives the reason, if there is one, why nothing of a board's may leave this queue until a person acts. */
function holdsOn({ db }: Context, { paused, destination }: QueueRow) {
  const isWorkspaceHalted = db.select().from(halt).get() !== undefined;
  const halted = new Set<string | null>(
    db
      .select()
      .from(haltedBoards)
      .all()
      .map(({ slug }) => slug),
  );

  return (board: string | null): PublicationWait | null => {
    if (isWorkspaceHalted) return { kind: "halt", message: "The workspace is halted" };
    if (halted.has(board)) return { kind: "halt", message: "Its board is halted" };
    if (destination.type === "command" && halted.has(destination.board)) {
      return { kind: "halt", message: "The board that runs the queue's command is halted" };
    }
    return paused ? { kind: "paused", message: "The queue is paused" } : null;
  };
}

function releasesOf({ db, now }: Context, queue: QueueRow): Release[] {
  const { state, releasedAt, since } = publications;
  const rows = db.select({ state, releasedAt, since }).from(publications).where(inState(releasedStates, queue.name));
  return rows
    .all()
    .map((row) => ({ startedAt: row.releasedAt ?? row.since, endedAt: row.state === "sending" ? now : row.since }));
}

const inWords = ({ maxPerDay, minGapSeconds, hours }: QueueRules): Record<Rule, string> => ({
  "daily-limit": `the limit of ${maxPerDay} a day`,
  gap: `the gap of ${duration(minGapSeconds * SECOND)}`,
  hours: `the hours ${hours?.from}–${hours?.to}`,
});

const prose = new Intl.ListFormat("en-GB");

function explain({ rules, retryAt }: QueueRow, { at, heldBy }: Slot, notBefore: number | null): PublicationWait {
  const [rule] = heldBy;
  if (rule) return { kind: rule, message: `Held by ${prose.format(heldBy.map((each) => inWords(rules)[each]))}` };
  if (at === notBefore) return { kind: "not-before", message: "Its own time has not come" };
  if (at === retryAt) return { kind: "retry", message: "The queue backs off after a failed attempt" };
  return { kind: "turn", message: "It follows the item ahead of it" };
}
