/** A backup is gzipped lines of JSON: a header, each store's pages in turn, and a digest of all that came before. */
import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import { pipeline as connect } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import * as z from "zod";
import { BackupPage } from "../../protocol/backups.ts";
import { time } from "../../protocol/fields.ts";
import { CommandFailure, refuseFolder } from "../failure.ts";
import { unlessInterrupted } from "./interruption.ts";

const FORMAT = "signalbox-backup";
const FORMAT_VERSION = 1;

const Label = z.object({ format: z.literal(FORMAT), formatVersion: z.int() });
const Header = z.object({ version: z.string(), createdAt: time });
const Page = BackupPage.extend({ store: z.string() });
const Trailer = z.object({ sha256: z.string() });
export type Header = z.infer<typeof Header>;
export type Page = z.infer<typeof Page>;

/** For this user alone. The file appears, or replaces the one before, only once it is whole. */
export async function writeBackup(path: string, header: Header, pages: AsyncIterable<Page>): Promise<void> {
  const digest = createHash("sha256");
  function lineOf(value: object): string {
    const line = JSON.stringify(value);
    digest.update(line);
    return `${line}\n`;
  }
  async function* lines() {
    yield lineOf({ format: FORMAT, formatVersion: FORMAT_VERSION, ...header });
    for await (const page of pages) yield lineOf(page);
    yield `${JSON.stringify({ sha256: digest.digest("hex") })}\n`;
  }

  const draft = `${path}.${process.pid}.new`;
  const write = () => pipeline(lines, createGzip(), createWriteStream(draft, { mode: 0o600, flush: true }));
  const discard = () => rmSync(draft, { force: true });
  try {
    await unlessInterrupted(write, discard);
    await rename(draft, path);
  } finally {
    discard();
  }
}

/** Hands over each page as it is read, so whether the file is whole is known only when this has returned. */
export async function readBackup(path: string, take: (page: Page) => unknown): Promise<Header> {
  const damaged = (why: string) => new CommandFailure(`${path} is damaged, or is no backup: ${why}.`);
  const digest = createHash("sha256");
  let header: Header | undefined;
  let isWhole = false;
  let number = 0;

  for await (const line of linesOf(path, damaged)) {
    const value = parseLine(line);
    const unreadable = `line ${++number} cannot be read`;
    if (isWhole) throw damaged("it goes on after its end");

    const trailer = Trailer.safeParse(value).data;
    if (header && trailer) {
      if (trailer.sha256 !== digest.digest("hex")) throw damaged("it does not match its digest");
      isWhole = true;
      continue;
    }
    digest.update(line);
    if (header) await take(Page.safeParse(value).data ?? fail(damaged(unreadable)));
    else header = readHeader(path, value) ?? fail(damaged("it does not start as one"));
  }
  return header && isWhole ? header : fail(damaged("its end is missing"));
}

function readHeader(path: string, value: unknown): Header | undefined {
  const label = Label.safeParse(value).data;
  if (label && label.formatVersion > FORMAT_VERSION) {
    throw new CommandFailure(
      `${path} is in format ${label.formatVersion}, which takes a later release. Upgrade first.`,
    );
  }
  return label && Header.safeParse(value).data;
}

/** Not by `readline`, which reads a thousand lines ahead, and also ends one at the U+2028 that JSON leaves in a string. */
async function* linesOf(path: string, damaged: (why: string) => Error): AsyncGenerator<string> {
  // A failure of either stream reaches the reader of the last.
  const input = connect(createReadStream(refuseFolder(path)), createGunzip(), () => {});
  try {
    let begun = "";
    for await (const chunk of input.setEncoding("utf8")) {
      const lines: string[] = chunk.split("\n");
      lines[0] = begun + lines[0];
      begun = lines.pop() ?? "";
      yield* lines;
    }
    if (begun) yield begun;
  } catch (error) {
    const isOfGzip = error instanceof Error && "code" in error && String(error.code).startsWith("Z_");
    throw isOfGzip ? damaged(`gzip says "${error.message}"`) : error;
  } finally {
    input.destroy();
  }
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function fail(error: Error): never {
  throw error;
}
