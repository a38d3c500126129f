/** A text's images become attachments of its ticket, and so does the whole of a text that is too long. */
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { limits } from "../../protocol/limits.ts";
import { type Numbering, numberHere } from "../../protocol/numbering.ts";
import { fileSize, shorten } from "../../protocol/words.ts";
import type { Notes } from "./notes.ts";
import { namesIn } from "./source.ts";
import { digestOf } from "./values.ts";

export interface Upload {
  name: string;
  read(): Uint8Array;
}

export interface CarriedText {
  uploads: Upload[];
  /** The text to store, given the address of each upload that arrived. */
  write(linkTo: (name: string) => string | undefined): string;
}

const IMAGE = /(?<![\w/.-])(?:https?:\/\/(?:localhost|127\.0\.0\.1)(?::\d+)?)?\/uploads\/([0-9a-f]{32}\.\w{1,8})/gi;
/** At most this much longer is an attachment's address than an upload's. */
const LINK_GROWTH_CHARS = 64;
const POINTER_CHARS = 200;

/** Each ticket gets its own copy of an image, so that deleting one ticket breaks no other. */
export function textCarrier(dataFolder: string, numbering: Numbering, notes: Notes) {
  const folder = join(dataFolder, "uploads");
  const stored = new Map(namesIn(folder).map((name) => [name.toLowerCase(), join(folder, name)]));
  const attached = new Map<number, Set<string>>();
  const shown = new Set<string>();
  let boardBytes = 0;

  function attach(ticketId: number, name: string, sizeBytes: number, read: Upload["read"]): Upload[] {
    const own = attached.get(ticketId) ?? new Set();
    if (own.has(name)) return [{ name, read }];
    const why = whyNoRoom(sizeBytes, own.size, boardBytes);
    if (why) {
      notes.leftOut(why, `#${ticketId}: ${name}`);
      return [];
    }
    attached.set(ticketId, own.add(name));
    boardBytes += sizeBytes;
    if (name.endsWith(".svg"))
      notes.changed("SVG images can hold script, so they are downloaded and not shown", `#${ticketId}: ${name}`);
    return [{ name, read }];
  }

  function attachImage(ticketId: number, name: string): Upload[] {
    shown.add(name);
    const path = stored.get(name);
    const sizeBytes = (path && statSync(path, { throwIfNoEntry: false })?.size) || 0;
    return attach(ticketId, name, sizeBytes, () => readFileSync(path ?? ""));
  }

  function carry(ticketId: number, what: string, source: string, maxChars: number): CarriedText {
    const text = renumber(source, numbering);
    const images = [...text.matchAll(IMAGE)].map(([, name = ""]) => name.toLowerCase());
    const isLong = text.length + images.length * LINK_GROWTH_CHARS > maxChars;
    if (isLong) notes.changed("Texts that are too long were cut, with the whole attached", `#${ticketId}: ${what}`);
    const whole = isLong
      ? attach(ticketId, `${what}-${digestOf(text).slice(0, 6)}.md`, Buffer.byteLength(text), () => Buffer.from(text))
      : [];
    return {
      uploads: [...whole, ...[...new Set(images)].flatMap((name) => attachImage(ticketId, name))],
      write(linkTo) {
        const linked = text.replace(IMAGE, (link, name: string) => linkTo(name.toLowerCase()) ?? link);
        if (!isLong) return linked;
        const link = whole[0] && linkTo(whole[0].name);
        return shorten(linked, maxChars - POINTER_CHARS) + (link ? `\n\n[The whole text](${link})` : "");
      },
    };
  }

  return { carry, shown, countFiles: () => attached.values().reduce((total, { size }) => total + size, 0) };
}

function whyNoRoom(sizeBytes: number, onTicket: number, boardBytes: number): string | null {
  const { attachmentBytes, attachmentsPerTicket, attachmentBytesPerBoard } = limits;
  if (sizeBytes === 0) return "Images that are missing from uploads/, or empty";
  if (sizeBytes > attachmentBytes) return `Files of more than ${fileSize(attachmentBytes)}`;
  if (onTicket >= attachmentsPerTicket) return `Files past the limit of ${attachmentsPerTicket} on a ticket`;
  return boardBytes + sizeBytes > attachmentBytesPerBoard ? BOARD_IS_FULL : null;
}

export const BOARD_IS_FULL = `Files past the board's ${fileSize(limits.attachmentBytesPerBoard)}`;

/** Code is left alone, as a colour such as #123 may stand there. */
function renumber(text: string, numbering: Numbering): string {
  if (numbering.every(({ shift }) => shift === 0)) return text;
  return text.replace(/```.*?```|`[^`\n]*`|(?<![\w&/])#([1-9]\d{0,9})\b/gs, (found, id?: string) =>
    id ? `#${numberHere(numbering, Number(id)) ?? id}` : found,
  );
}
