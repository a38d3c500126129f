import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { limits } from "../../protocol/limits.ts";
import { DAY, SECOND } from "../../protocol/time.ts";

const SECURE_NAME = "__Host-signalbox";

/** Browsers share cookies between the ports of a host, so each local control plane names its own. */
const localName = (c: Context) => `signalbox-${new URL(c.req.url).port || 80}`;

/** Goes by the page that asks, since a tunnel hands the Worker plain HTTP whatever the browser spoke. */
function cookieFor(c: Context) {
  const secure = (c.req.header("Origin") ?? c.req.url).startsWith("https:");
  return { name: secure ? SECURE_NAME : localName(c), path: "/", secure };
}

export function readSession(c: Context): string | undefined {
  return getCookie(c, SECURE_NAME) ?? (c.req.url.startsWith("https:") ? undefined : getCookie(c, localName(c)));
}

export function startSession(c: Context, secret: string): void {
  const { name, ...options } = cookieFor(c);
  setCookie(c, name, secret, {
    ...options,
    httpOnly: true,
    sameSite: "Strict",
    maxAge: (limits.sessionDays * DAY) / SECOND,
  });
}

export function endSession(c: Context): void {
  const { name, ...options } = cookieFor(c);
  deleteCookie(c, name, options);
}
