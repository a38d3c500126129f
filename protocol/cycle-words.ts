/** Apart from the schemas, which the dashboard does not bundle. */
import type { CycleKind } from "./cycles.ts";

export const cycleDeeds: Record<CycleKind, string> = {
  comment: "commented",
  review: "asked for changes",
  approval: "rejected an approval",
  reopening: "sent the ticket back",
};

type ExportPage = { markdown: string; nextCursor: string | null };

export async function readCycleExport(
  read: (cursor?: string) => Promise<ExportPage>,
  cursor?: string,
): Promise<string> {
  const { markdown, nextCursor } = await read(cursor);
  return nextCursor === null ? markdown : markdown + (await readCycleExport(read, nextCursor));
}
