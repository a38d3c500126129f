import { attachmentPath } from "../../protocol/attachment-links.ts";
import { inBatches } from "../../protocol/batches.ts";
import type { Client } from "../../protocol/client.ts";
import type { ImportRecord } from "../../protocol/imports.ts";
import { limits } from "../../protocol/limits.ts";
import { sendLessons } from "../../protocol/memory/import.ts";
import { nullIf } from "../connection.ts";
import { leaveOut } from "./automations.ts";
import type { Destination } from "./destination.ts";
import type { Notes } from "./notes.ts";
import type { Plan } from "./plan.ts";
import { BOARD_IS_FULL } from "./texts.ts";
import type { Planned } from "./tickets.ts";

/** Each request is stored whole or not at all, and the next plan starts from what was. */
export async function sendPlan(
  api: Client,
  plan: Plan,
  destination: Destination,
  notes: Notes,
  onProgress: (sent: number) => void,
): Promise<void> {
  const { slug } = destination;
  await api.importSetup({ slug, ...plan.setup });
  const { automations, settings } = plan.automations;
  await api.importAutomations({ slug, automations, ...settings }).catch(leaveOut(notes));

  const complete = uploader(api, destination, notes);
  let sent = 0;
  for (const batch of inBatches(plan.records, limits.recordsPerImport)) {
    const records: ImportRecord[] = [];
    for (const planned of batch) records.push(await complete(planned));
    const { orphanIds } = await api.importRecords({ slug, records });
    for (const id of orphanIds) notes.leftOut("Parents that have been deleted or moved here", `that of #${id}`);
    sent += batch.length;
    onProgress(sent);
  }
  await sendLessons(api, slug, [...plan.lessons.values()]);
}

/** Uploads the files of a record that its ticket lacks, and gives the record with its links rewritten. */
function uploader(api: Client, { slug, known }: Destination, notes: Notes) {
  const uploaded = new Map<string, number>();

  return async ({ record, text }: Planned): Promise<ImportRecord> => {
    const { ticketId } = record;
    const idOf = (name: string) => uploaded.get(`${ticketId}/${name}`) ?? known.get(ticketId)?.files[name];
    const files: Record<string, number> = {};
    for (const { name, read } of text.uploads.filter(({ name }) => !idOf(name))) {
      const file = await api.importFile({ slug, name, content: new Uint8Array(read()) }).catch(nullIf("conflict"));
      if (file) {
        files[name] = file.id;
        uploaded.set(`${ticketId}/${name}`, file.id);
      } else notes.leftOut(BOARD_IS_FULL, `#${ticketId}: ${name}`);
    }
    const written = text.write((name) => {
      const id = idOf(name);
      return id === undefined ? undefined : attachmentPath(slug, id);
    });
    return record.kind === "ticket" ? { ...record, files, description: written } : { ...record, files, text: written };
  };
}
