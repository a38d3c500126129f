/** What comes as an argument, from a file, or from stdin. */
import { createReadStream } from "node:fs";
import { CommandFailure, refuseFolder } from "./failure.ts";

export interface BodyFlags {
  body?: string;
  bodyFile?: string;
}

const MOST_BYTES_PER_CHAR = 4;

export async function readBody({ body, bodyFile }: BodyFlags, maxChars: number): Promise<string | undefined> {
  if (body !== undefined && bodyFile !== undefined) throw new CommandFailure("Give the text or --body-file, not both.");
  const path = body === "-" ? "-" : bodyFile;
  if (path === undefined) return body;

  const source = path === "-" ? "stdin" : path;
  const bytes = await readBytes(path, maxChars * MOST_BYTES_PER_CHAR);
  if (!bytes) {
    throw new CommandFailure(`${source} holds more than ${maxChars} characters. Shorten it, or attach it as a file.`);
  }
  return decode(bytes, source).replaceAll("\r\n", "\n").trimEnd();
}

/** A file, or stdin for "-". Null as soon as it proves larger than `maxBytes`. */
export async function readBytes(path: string, maxBytes: number): Promise<Buffer<ArrayBuffer> | null> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of path === "-" ? process.stdin : createReadStream(refuseFolder(path))) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) return null;
  }
  return Buffer.concat(chunks);
}

function decode(bytes: Buffer, source: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new CommandFailure(`${source} is not text in UTF-8. Save it as that, and try again.`);
  }
}
