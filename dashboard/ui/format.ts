import type { Policy } from "../../protocol/policy.ts";

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

export const usd = (amountUsd: number) => (amountUsd > 0 && amountUsd < 0.005 ? "<$0.01" : dollars.format(amountUsd));

export const shortCommit = (hash: string) => hash.slice(0, 7);

/** With a subscription nobody pays the amount, and saying so spares a fright. */
export const billingNote = ({ billing }: Pick<Policy, "billing">) =>
  billing === "subscription" ? " API equivalent" : "";

const units = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function fromNow(at: string, nowMs: number): string {
  const seconds = (Date.parse(at) - nowMs) / 1000;
  const found = units.find(([, unitSeconds]) => Math.abs(seconds) >= unitSeconds);
  if (found) return relative.format(Math.round(seconds / found[1]), found[0]);
  // The server's clock may be a little ahead of the browser's.
  return seconds > 5 ? "in under a minute" : "just now";
}

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  return `${Math.floor(seconds / 3600)}h ${Math.floor((seconds % 3600) / 60)}m`;
}

/** Others' words, made fit to stand before another sentence. */
export const sentence = (words: string) =>
  `${words.charAt(0).toUpperCase()}${words.slice(1)}${/[.!?]$/.test(words) ? "" : "."}`;
