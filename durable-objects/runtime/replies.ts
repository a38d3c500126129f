/** Reading another server's refusal. */
import { SECOND } from "../../protocol/time.ts";
import { shorten } from "../../protocol/words.ts";

export function secondsIn(retryAfter = ""): number | undefined {
  const seconds = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / SECOND;
  return seconds > 0 ? Math.ceil(seconds) : undefined;
}

/** Servers like to repeat the path that they were asked for. All of a destination but its type and host is secret. */
export function withoutSecrets({ type: _, url, ...rest }: { type: string; url: string }, text: string): string {
  const { pathname, search } = new URL(url);
  const secrets = [...(pathname + search).split(/[/?&=]/), ...Object.values(rest)];
  const masked = secrets
    .filter((secret) => typeof secret === "string" && secret.length > 3)
    .reduce((text: string, secret) => text.replaceAll(String(secret), "…"), text);
  return shorten(masked.replace(/[\s\0]+/g, " ").trim(), 200);
}
