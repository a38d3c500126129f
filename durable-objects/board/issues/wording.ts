/** Text on its way to and from an issue. */
import { hasBotMarker } from "../../../protocol/steering.ts";
import { legible, shorten } from "../../../protocol/words.ts";

/** Of GitHub's 65,536, which leaves room for the markers and a heading. */
const POST_CHARS = 65_000;
/** The word joiner shows as nothing, and GitHub reads neither a mention nor a tag across it. */
const JOINER = "\u2060";

const FENCED = /^(?<fence>`{3,})[^`\n]*\n.*?(?:^ {0,3}\k<fence>`*[ \t]*$|(?!.))/;
const LIVE = /(?<![a-z\d])@|&(?:commat|#0*64|#x0*40);|<(?=!)|^ {0,3}</;
/** Where one of these ends depends on the lists around it, so what looks like code after it may not be. */
const UNCERTAIN_FENCE = /^(?: {1,3}```| {0,3}~~~)/m;

const outsideCode = (pattern: RegExp) => new RegExp(`(?<code>${FENCED.source})|${pattern.source}`, "gims");
const withPlainLines = (text: string) => text.replace(/\r\n?|[\u2028\u2029]/g, "\n");

/** Markdown that pings nobody and hides no HTML comment, so that it forges no marker either. */
export function defuse(markdown: string): string {
  const text = withPlainLines(markdown);
  if (UNCERTAIN_FENCE.test(text)) return text.replace(new RegExp(LIVE, "gim"), `$&${JOINER}`);
  return text.replace(outsideCode(LIVE), (found, code?: string) => code ?? found + JOINER);
}

export const withoutJoiners = (text: string) => text.replaceAll(JOINER, "");

export function composePost(heading: string, markdown: string): string {
  const [top, body] = [defuse(heading), defuse(markdown)];
  const warning = body.length > POST_CHARS ? " It is too long for GitHub, so the end is only on the ticket." : "";
  return `${top}${warning}\n\n${shorten(body, POST_CHARS)}`;
}

export const markersFor = (key: string) => `<!-- signalbox --><!-- ${key} -->`;

/** Quoting a program's comment does not make a reply a program's. */
export const isProgrammed = (body: string) => hasBotMarker(body.replace(/^>.*/gm, ""));

export const storable = (text: string, maxChars: number) => shorten(legible(text).replaceAll("\0", ""), maxChars);

/** Nobody vouches for what GitHub did not show them. */
export function withoutHidden(markdown: string): string {
  const hidden = outsideCode(/`[^`\n]+`|<!--.*?(?:-->|(?!.))/);
  return withPlainLines(markdown)
    .replace(hidden, (found) => (found.startsWith("`") ? found : ""))
    .trim();
}
