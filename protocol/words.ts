import { DAY, HOUR, MINUTE, SECOND } from "./time.ts";

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const sameName = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();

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

/** In the largest unit that says it exactly. */
export function duration(ms: number): string {
  const units = Object.entries({ day: DAY, hour: HOUR, minute: MINUTE });
  const [unit, size] = units.find(([, size]) => ms % size === 0) ?? ["second", SECOND];
  return plural(ms / size, unit);
}
