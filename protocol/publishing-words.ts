import type { Publication } from "./publishing.ts";
import type { Queue, QueueRules } from "./queues.ts";
import { SECOND } from "./time.ts";
import { duration, excerpt } from "./words.ts";

/** What takes up no room, passes for a space, or turns text round. A whole emoji is matched first, and so spared. */
const emojiOrUnseen = /\p{RGI_Emoji}|([[\p{Other}\p{Separator}\p{Default_Ignorable_Code_Point}\u2800]--[ \n]])/gv;

const nameOf = (character: string) => `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;

/** Text in pieces, of which every second is the name of a character that a reader would not see. */
export function splitAtUnseen(text: string): string[] {
  const pieces: string[] = [];
  let end = 0;
  for (const { 1: unseen, index } of text.matchAll(emojiOrUnseen)) {
    if (unseen === undefined) continue;
    pieces.push(text.slice(end, index), nameOf(unseen));
    end = index + unseen.length;
  }
  return [...pieces, text.slice(end)];
}

export const revealed = (text: string) => splitAtUnseen(text).join("");

export const countChars = (text: string) => Array.from(text).length;

export const HEADLINE_SOURCE_CHARS = 1000;

export const headlineOf = ({ title, content }: Pick<Publication, "title" | "content">) =>
  excerpt(revealed((title ?? content).slice(0, HEADLINE_SOURCE_CHARS)));

export const publicationPath = (id: number) => `/publishing/${id}`;

export function describeDestination(destination: Queue["destination"]): string {
  if (destination.type === "webhook") return destination.host;
  return `the command ${destination.command}${destination.board === null ? "" : ` on ${destination.board}`}`;
}

export function describeRules({ timeZone, minGapSeconds, maxPerDay, hours }: QueueRules): string {
  const rules = [
    maxPerDay !== null && `At most ${maxPerDay} a day`,
    hours !== null && `${hours.from}–${hours.to}`,
    (maxPerDay !== null || hours !== null) && timeZone,
    minGapSeconds > 0 && `${duration(minGapSeconds * SECOND)} apart`,
  ];
  return rules.filter(Boolean).join(" · ") || "As soon as approved";
}
