import type { BoardContext } from "../context.ts";
import { forgetPastDays } from "../ledger/tallies.ts";
import { getPolicy, isOpen } from "../settings/settings.ts";
import { pruneHistory } from "./history.ts";
import { watchStorage } from "./storage.ts";
import { pruneTranscripts } from "./transcripts.ts";

/** One bounded turn. It is no chore, since a board would then hold an alarm for as long as it held anything. */
export function keepBounded(ctx: BoardContext): void {
  if (!isOpen(ctx)) return;
  const policy = getPolicy(ctx);
  pruneTranscripts(ctx, policy);
  pruneHistory(ctx, policy);
  forgetPastDays(ctx);
  watchStorage(ctx);
}
