/**
 * Carries the files that an agent left in its folder to its ticket. The runner reads them outside the sandbox, so it
 * takes nothing that could stand for a file elsewhere. A file that cannot go is named in the log, and fails nothing.
 */
import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { constants, lstat, open, readdir } from "node:fs/promises";
import { join } from "node:path";
import { createClient } from "../../protocol/client.ts";
import { limits } from "../../protocol/limits.ts";
import { type Request, routes } from "../../protocol/operations.ts";
import { MINUTE, SECOND } from "../../protocol/time.ts";
import { fileSize, plural } from "../../protocol/words.ts";
import { describeOutage, isFinal, pause } from "../lease/connection.ts";
import type { AgentRun } from "../lease/run.ts";
import type { Secrets } from "../secrets.ts";
import type { Host } from "./host.ts";

const UPLOAD_LIMIT_MS = 2 * MINUTE;
const UPLOAD_ATTEMPTS = 4;

export async function deliverAttachments(run: AgentRun, host: Host, dir: string): Promise<void> {
  const { lease, secrets, transcript } = run;
  const { ticket, profile, review } = lease.brief;
  if (!ticket || (profile.access === "read-only" && !review)) return;
  const note = (text: string) => transcript.add({ kind: "notice", text });

  const names = await listFolder(dir).catch((error: unknown) => {
    note(`Nothing was attached: ${describeOutage(error)}`);
    return [];
  });
  for (const name of names.slice(0, limits.attachmentsPerTicket)) {
    try {
      const content = masked(await readRegularFile(join(dir, name)), secrets);
      await upload(run, host, { slug: host.slug, id: ticket.id, name: secrets.mask(name), content });
      note(`Attached ${name} (${fileSize(content.length)}).`);
    } catch (error) {
      note(`${name} was not attached: ${describeOutage(error)}`);
    }
  }
  const excess = names.slice(limits.attachmentsPerTicket);
  if (excess.length > 0) note(`A ticket has no room for ${plural(excess.length, "more file")}: ${excess.join(", ")}`);
}

async function listFolder(dir: string): Promise<string[]> {
  if (!(await lstat(dir)).isDirectory()) throw new Error("The folder for attachments was replaced.");
  return (await readdir(dir)).sort();
}

async function readRegularFile(path: string): Promise<Buffer<ArrayBuffer>> {
  const notRegular = new Error("It is a folder or a link, and only regular files are taken.");
  if (!(await lstat(path)).isFile()) throw notRegular;
  // Judged again once it is open, since a process that the agent left behind could swap it in between.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const found = await file.stat();
    if (!found.isFile() || found.nlink > 1) throw notRegular;
    if (found.size > limits.attachmentBytes) {
      throw new Error(`It has ${found.size} bytes, and the limit is ${limits.attachmentBytes}.`);
    }
    return await file.readFile();
  } finally {
    await file.close();
  }
}

/** Text is what has no NUL, as for git. Latin-1 gives every byte back, so a log with one stray byte is still masked. */
function masked(content: Buffer<ArrayBuffer>, secrets: Secrets): Buffer<ArrayBuffer> {
  if (content.includes(0)) return content;
  const encoding = isUtf8(content) ? "utf8" : "latin1";
  return Buffer.from(secrets.mask(content.toString(encoding)), encoding);
}

/** With the agent's own token, so that the board checks the lease and names the agent as the author. */
async function upload({ lease, signal }: AgentRun, { url }: Host, file: Request<"createAttachment">): Promise<void> {
  const client = createClient(routes, { url, token: lease.token });
  const idempotencyKey = randomUUID();
  for (let attempt = 1; ; attempt++) {
    try {
      const inTime = AbortSignal.any([signal, AbortSignal.timeout(UPLOAD_LIMIT_MS)]);
      await client.createAttachment(file, { idempotencyKey, signal: inTime });
      return;
    } catch (error) {
      if (isFinal(error) || signal.aborted || attempt === UPLOAD_ATTEMPTS) throw error;
      await pause(SECOND * 2 ** attempt, signal);
    }
  }
}
