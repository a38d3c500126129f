import type { Context } from "hono";
import { refuse } from "../../protocol/refusal.ts";
import type { App } from "../app.ts";

/** Where people reach Signalbox. Behind a tunnel, that is not the address that the Worker sees. */
export const publicOrigin = (c: Context<App>) => new URL(c.env.SIGNALBOX_PUBLIC_URL || c.req.url).origin;

/** Whether a browser says that another origin made this request. SameSite alone would let a sibling site or port in. */
function isCrossOrigin(c: Context<App>): boolean {
  const origin = c.req.header("Origin");
  const site = c.req.header("Sec-Fetch-Site");
  if (origin !== undefined && origin !== new URL(c.req.url).origin && origin !== publicOrigin(c)) return true;
  return site === "cross-site" || site === "same-site";
}

const crossSite = () =>
  refuse("cross-site-request", "A session works only from the dashboard's own origin. Elsewhere, use a bearer token.");

export function refuseCrossOrigin(c: Context<App>): void {
  if (isCrossOrigin(c)) throw crossSite();
}

/** A browser sends its cookie whoever asks, so a change or a socket must show that the dashboard asked. */
export function requireSameOrigin(c: Context<App>): void {
  const isPlainRead = ["GET", "HEAD"].includes(c.req.method) && c.req.header("Upgrade") === undefined;
  if (isPlainRead) return;
  refuseCrossOrigin(c);
  if (c.req.header("Origin") === undefined && c.req.header("Sec-Fetch-Site") !== "same-origin") throw crossSite();
}
