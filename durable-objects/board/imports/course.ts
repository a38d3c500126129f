/** The start and the end of one import. */
import { extendNumbering } from "../../../protocol/numbering.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { iso } from "../../../protocol/time.ts";
import { lastIdUsed, skipIdsUpTo } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { tickets } from "../tickets/schema.ts";
import { dropStrayFiles } from "./files.ts";
import { bring, requireImport, showImport, updateImport } from "./state.ts";

export function beginImport(ctx: BoardContext, input: Input<"beginImport">): Reply<"beginImport"> {
  const before = requireImport(ctx);
  if (before.origin !== input.origin) {
    throw refuse("conflict", "This board was imported from another project. Choose another slug.");
  }
  const numbering = extendNumbering(before.numbering, input.highestNumber, lastIdUsed(ctx.db, tickets));
  skipIdsUpTo(ctx.db, tickets, Math.max(0, ...numbering.map(({ to, shift }) => to + shift)));
  dropStrayFiles(ctx);
  updateImport(ctx, { numbering, haltReason: input.haltReason, unfinishedSince: ctx.now });
  return showImport(ctx, requireImport(ctx));
}

export function finishImport(ctx: BoardContext, { account, lessons }: Input<"finishImport">): null {
  requireImport(ctx);
  for (const digest of lessons) bring(ctx, "lesson", digest);
  const added = account.counts.flatMap(({ what, added }) => (added > 0 ? [`${what}: ${added}`] : []));
  const what = added.length > 0 ? `added ${added.join(", ")}` : "nothing was added";
  updateImport(ctx, { account, unfinishedSince: null, lastDelivery: { at: iso(ctx.now), what } });
  appendEvent(ctx, "board.changed", null, { what: "import" });
  return null;
}

export function failImport(ctx: BoardContext, { error }: Input<"failImport">): null {
  requireImport(ctx);
  updateImport(ctx, { lastError: { at: iso(ctx.now), what: error } });
  appendEvent(ctx, "board.changed", null, { what: "import" });
  return null;
}
