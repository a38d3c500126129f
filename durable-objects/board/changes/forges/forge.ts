import type { LedgerContext } from "../../ledger/context.ts";
import type { TicketRow } from "../../tickets/schema.ts";
import type { ChangeRow } from "../schema.ts";
import { plainGit } from "./git.ts";
import { findConnection, gitHub } from "./github/forge.ts";

/** Where the repository is hosted. A forge only sets things going; what comes of it goes to `lifecycle.ts`. */
export interface Forge {
  /** The change has a new head. */
  publish(ctx: LedgerContext, change: ChangeRow): void;
  merge(ctx: LedgerContext, change: ChangeRow, ticket: TicketRow): void;
  revert(ctx: LedgerContext, change: ChangeRow): void;
  close(ctx: LedgerContext, change: ChangeRow): void;
}

export const forgeOf = (ctx: LedgerContext): Forge => (findConnection(ctx) ? gitHub : plainGit);
