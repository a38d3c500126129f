/** Brings a ticket's files to its agent. One that cannot be had is named as missing, and fails nothing. */
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createClient } from "../../protocol/client.ts";
import { limits } from "../../protocol/limits.ts";
import { routes } from "../../protocol/operations.ts";
import { MINUTE } from "../../protocol/time.ts";
import { describeOutage } from "../lease/connection.ts";
import type { AgentRun } from "../lease/run.ts";
import type { Received } from "../prompt/papers.ts";
import { equipmentDirs } from "./equipment.ts";
import type { Host } from "./host.ts";

const DOWNLOADS_LIMIT_MS = 2 * MINUTE;

export async function receiveAttachments(run: AgentRun, host: Host, ids: number[]): Promise<Received[]> {
  const { receivedDir } = equipmentDirs(run, host);
  const client = createClient(routes, { url: host.url, token: run.lease.token });
  const signal = AbortSignal.any([run.signal, AbortSignal.timeout(DOWNLOADS_LIMIT_MS)]);
  let bytes = 0;

  async function receive(id: number): Promise<string> {
    if (bytes >= limits.receivedBytes) throw new Error("The newer files took all the room.");
    const { name, content } = await client.getAttachmentContent({ slug: host.slug, id }, { signal });
    bytes += content.length;
    // The end is kept, since the Read tool knows an image by its extension.
    const path = join(receivedDir, `${id}-${name.replace(/[^\w.-]+/g, "_").slice(-100)}`);
    await mkdir(receivedDir, { recursive: true });
    await writeFile(path, content);
    return path;
  }

  const received: Received[] = [];
  for (const id of ids.slice(0, limits.attachmentsPerTicket)) {
    try {
      received.push({ id, path: await receive(id) });
    } catch (error) {
      received.push({ id, path: null });
      run.transcript.add({ kind: "notice", text: `Attachment ${id} was not fetched: ${describeOutage(error)}` });
    }
  }
  return received;
}
