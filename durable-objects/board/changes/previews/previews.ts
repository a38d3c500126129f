/** Where a change's preview is. The review waits until `errands.ts` has seen it serve the head. */
import { eq } from "drizzle-orm";
import { fillPreviewUrl } from "../../../../protocol/previews.ts";
import { refuseField } from "../../../../protocol/refusal.ts";
import { DAY } from "../../../../protocol/time.ts";
import type { BoardContext, FreshEvent } from "../../context.ts";
import { getPolicy } from "../../settings/settings.ts";
import { callForVisit, findConnection } from "../forges/github/forge.ts";
import { allUnmerged, requireChange, updateChange } from "../queries.ts";
import type { ChangeRow } from "../schema.ts";
import { looks } from "./schema.ts";

export function awaitPreview(ctx: BoardContext, change: ChangeRow): void {
  const { preview } = getPolicy(ctx);
  const { branch, head: commit, ticketId } = change;
  if (preview === null && change.preview === null) return;
  if (preview !== null && preview !== "deployments") {
    lookForPreviewAt(ctx, change, fillPreviewUrl(preview, { branch, commit, ticketId }));
    return;
  }
  stopLooking(ctx, change);
  updateChange(ctx, change, { preview: preview && { commit, url: null, isReady: false } });
  if (preview) callForVisit(ctx, change);
}

export function lookForPreviewAt(ctx: BoardContext, change: ChangeRow, url: string): void {
  const { id: changeId, head: commit } = change;
  stopLooking(ctx, change);
  ctx.db
    .insert(looks)
    .values({ changeId, url, commit, dueAt: ctx.now, endsAt: ctx.now + DAY })
    .run();
  updateChange(ctx, change, { preview: { commit, url, isReady: false } });
}

export function stopLooking({ db }: BoardContext, { id }: ChangeRow): void {
  db.delete(looks).where(eq(looks.changeId, id)).run();
}

export function previewPush(ctx: BoardContext, { data }: FreshEvent<"change.pushed">): void {
  awaitPreview(ctx, requireChange(ctx, data.changeId));
}

export function followPreviewPolicy(ctx: BoardContext, { data }: FreshEvent<"board.changed">): void {
  if (!data.fields?.includes("preview")) return;
  if (getPolicy(ctx).preview === "deployments" && !findConnection(ctx)) {
    throw refuseField("preview", "Only GitHub tells of deployments. Connect it first, or give an address");
  }
  for (const change of allUnmerged(ctx)) awaitPreview(ctx, change);
}
