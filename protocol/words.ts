import { DAY, HOUR, MINUTE, SECOND } from "./time.ts";

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const dollars = (amountUsd: number) => `$${amountUsd.toFixed(2)}`;

export const sameName = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();

export const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text);

/** Cuts text to a length without splitting a surrogate pair, and shows that it did. */
export function shorten(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

/** Text as a Markdown code block that nothing in the text can close. */
export function codeBlock(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}\n${text}\n${fence}`;
}

/** Unicode's tags spell out words that a model reads, and the person who accepts or forwards them cannot see. */
export const legible = (text: string) => text.toWellFormed().replace(/[\u{E0000}-\u{E007F}]/gu, "");

export const unitsMs = { day: DAY, hour: HOUR, minute: MINUTE, second: SECOND };

/** The largest unit that says a length of time exactly. */
export function largestUnit(lengthMs: number) {
  const [name, ms] = Object.entries(unitsMs).find(([, each]) => lengthMs % each === 0) ?? ["second", SECOND];
  return { name, ms };
}

export function duration(ms: number): string {
  const unit = largestUnit(ms);
  return plural(ms / unit.ms, unit.name);
}

/** To the nearest whole unit, of which there are at least two. */
export function roughDuration(ms: number): string {
  const [name, size] = Object.entries(unitsMs).find(([, each]) => ms >= 2 * each) ?? ["second", SECOND];
  return plural(Math.round(ms / size), name);
}

/** Rounded down, so that only a clean record reads 100%. */
export const percent = (share: number) => `${Math.floor(share * 1000 + 1e-9) / 10}%`;

/** One line as inline code, in which Markdown makes no link, image or mention. */
export const inlineCode = (text: string) => `\`${text.replaceAll("`", "'")}\``;

export const withoutCode = (markdown: string) =>
  markdown.replace(/^(`{3,})[^`\n]*\n.*?^\1/gms, "").replace(/`+[^`]*`+/g, "");

/** The names that follow an @, other than in code or in an e-mail address. */
export function namesMentioned(markdown: string): Set<string> {
  const prose = withoutCode(markdown);
  return new Set(prose.toLowerCase().match(/(?<=(?<![\w./@-])@)[a-z0-9][a-z0-9-]*/g));
}

export function fileSize(bytes: number): string {
  const [unit, size] = Object.entries({ GB: 1e9, MB: 1e6, kB: 1e3 }).find(([, size]) => bytes >= size) ?? [];
  return size ? `${Number((bytes / size).toFixed(1))} ${unit}` : plural(bytes, "byte");
}

const EXCERPT_CHARS = 240;

/** How a text begins, on one line. */
export const excerpt = (text: string) => shorten(text.replace(/^`{3,}.*|\s+/gm, " ").trim(), EXCERPT_CHARS);

export const LOG_REMOVED = "This transcript has been removed, as the board's policy has it.";

/** A repository with no hosted remote is known by its first commit. */
export const repositoryName = (identity: string) =>
  identity.replace(/^root:(\w{1,10})\w*$/, "a local repository whose first commit is $1");
