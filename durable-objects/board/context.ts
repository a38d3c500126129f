import type { Actor } from "../../protocol/actors.ts";
import type { BoardEvent, EventType } from "../../protocol/events.ts";
import type { Cause } from "../../protocol/jobs.ts";
import type { ToRunner } from "../../protocol/socket.ts";
import type { Context } from "../runtime/context.ts";

/** What lies behind an act: how many automations led to it, and whether it is still a person's own request. */
export type Lineage = Pick<Cause, "depth" | "byPerson">;

/** An event as reactions see it, with the whole actor. */
export type FreshEvent<Type extends EventType = EventType> = BoardEvent<Type> & { actor: Actor; lineage: Lineage };

/** For the board's sockets, once the transaction has committed. */
type Signal = ToRunner | { type: "tiles" } | { type: "revoked"; credentialIds: string[] };

export interface BoardContext extends Context {
  /** What this transaction has appended so far. */
  events: FreshEvent[];
  signals: Signal[];
  /** The event being reacted to. */
  causeSeq: number | null;
  lineage: Lineage;
}
