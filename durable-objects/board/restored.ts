import { sql } from "drizzle-orm";
import type { Halt } from "../../protocol/policy.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { copyWorkspaceHalt } from "./ledger/halts.ts";
import { runIsLive } from "./ledger/queries.ts";
import { runs } from "./ledger/schema.ts";
import { readSettings } from "./settings/settings.ts";
import { columns, tickets } from "./tickets/schema.ts";

/** A board that has come out of a backup is halted before it hears from the workspace, and its leases have run out. */
export function settleRestored(ctx: LedgerContext, halt: Halt): void {
  copyWorkspaceHalt(ctx, { slug: readSettings(ctx).slug, halt });
  ctx.db.update(runs).set({ expiresAt: ctx.now }).where(runIsLive).run();
  // The trigger has counted each ticket on top of the count that came with its column.
  const ticketCount = sql`(select count(*) from ${tickets} where column_id = columns.id)`;
  ctx.db.update(columns).set({ ticketCount }).run();
}
