import type { Context } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import { limits } from "../../protocol/limits.ts";
import { DAY, SECOND } from "../../protocol/time.ts";

const isSecure = (c: Context) => c.req.url.startsWith("https:");

/** Browsers share cookies between the ports of a host, so each local control plane names its own. */
export const sessionCookie = (c: Context) =>
  isSecure(c) ? "__Host-signalbox" : `signalbox-${new URL(c.req.url).port || 80}`;

export function startSession(c: Context, secret: string): void {
  const maxAge = (limits.sessionDays * DAY) / SECOND;
  setCookie(c, sessionCookie(c), secret, {
    path: "/",
    httpOnly: true,
    sameSite: "Strict",
    secure: isSecure(c),
    maxAge,
  });
}

export function endSession(c: Context): void {
  deleteCookie(c, sessionCookie(c), { path: "/", secure: isSecure(c) });
}
