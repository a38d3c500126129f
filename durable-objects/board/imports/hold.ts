/**
 * Nothing that an import brings runs before a person resumes the board. A new board's automations are dormant until then.
 * One that has run is only halted, since dormant automations would miss what its people and live runs do meanwhile.
 */
import { wakeAutomations } from "../automations/dormancy.ts";
import { setDormant } from "../automations/set.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { haltBoard, listHalts } from "../ledger/halts.ts";
import { readSettings } from "../settings/settings.ts";
import { findImport, requireImport, updateImport } from "./state.ts";

/** For each request that brings something. Returns the event that announces it. */
export function holdBoard(ctx: BoardContext): number {
  const { awaitsResume, hasRun, haltReason } = requireImport(ctx);
  if (!awaitsResume) {
    updateImport(ctx, { awaitsResume: true });
    if (!hasRun) setDormant(ctx, true);
    const isHalted = listHalts(ctx).some(({ source }) => source === "person");
    if (!isHalted) haltBoard(ctx, { slug: readSettings(ctx).slug, reason: haltReason });
  }
  return appendEvent(ctx, "board.changed", null, { what: "import" });
}

export function releaseImport(ctx: BoardContext, { data }: FreshEvent<"board.resumed">): void {
  if (data.source !== "person" || !findImport(ctx)?.awaitsResume) return;
  updateImport(ctx, { awaitsResume: false, hasRun: true });
  wakeAutomations(ctx);
}
