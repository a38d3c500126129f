/** How much room a board takes, and the problem that it raises when little is left. */
import { sum } from "drizzle-orm";
import { MEGABYTE } from "../../../protocol/policy.ts";
import type { Storage } from "../../../protocol/storage.ts";
import { fileSize } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { attachments } from "../documents/schema.ts";
import { clearProblem, problemKeys, raiseProblem } from "../events/problems.ts";
import { getPolicy } from "../settings/settings.ts";
import { transcriptBytes } from "./transcripts.ts";

const KEY = "storage";
/** Apart, so that a board which hovers at the mark is one alert. */
const [RAISED_FROM, CLEARED_BELOW] = [0.8, 0.75];

const limitOf = (ctx: BoardContext) => getPolicy(ctx).storageMegabytes * MEGABYTE;

export function getStorage(ctx: BoardContext): Storage {
  const files = ctx.db.select({ bytes: sum(attachments.sizeBytes).mapWith(Number) }).from(attachments);
  const parts = { transcriptBytes: transcriptBytes(ctx), attachmentBytes: files.get()?.bytes ?? 0 };
  const usedBytes = ctx.storedBytes();
  const otherBytes = Math.max(0, usedBytes - parts.transcriptBytes - parts.attachmentBytes);
  return { usedBytes, limitBytes: limitOf(ctx), ...parts, otherBytes };
}

export function watchStorage(ctx: BoardContext): void {
  const share = ctx.storedBytes() / limitOf(ctx);
  if (share < CLEARED_BELOW) clearProblem(ctx, KEY);
  if (share < RAISED_FROM || problemKeys(ctx, KEY).length > 0) return;

  const storage = getStorage(ctx);
  const parts = [
    { bytes: storage.transcriptBytes, name: "Transcripts", remedy: "lower `transcriptMegabytes` in the policy" },
    { bytes: storage.attachmentBytes, name: "Attachments", remedy: "delete some, or their tickets" },
    { bytes: storage.otherBytes, name: "Tickets and history", remedy: "lower `historyDays`, or delete old tickets" },
  ].filter(({ bytes }) => bytes > 0);
  const detail = [
    `It holds ${fileSize(storage.usedBytes)} of ${fileSize(storage.limitBytes)}, and a full board can store nothing more.`,
    ...parts
      .sort((one, other) => other.bytes - one.bytes)
      .map(({ bytes, name, remedy }) => `${name} take ${fileSize(bytes)}: ${remedy}.`),
    "On Cloudflare's paid plan, `storageMegabytes` can be 10000.",
  ].join(" ");
  raiseProblem(ctx, { key: KEY, severity: "warning", title: "The board is nearing its storage limit", detail });
}
