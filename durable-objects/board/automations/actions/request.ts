/** A value is escaped for the place where it lands, so a ticket's words cannot change what a request means. */
import type { ActionOf } from "../../../../protocol/actions.ts";
import { webUrl } from "../../../../protocol/fields.ts";
import { randomId } from "../../../runtime/context.ts";
import type { BoardContext } from "../../context.ts";
import { fill, valuesIn } from "./placeholders.ts";
import { ERRAND, type Result, type Scene, waiting } from "./scene.ts";

type Request = ActionOf<"httpRequest">;

/** `URL` has already brought every spelling of an address to this form. */
const LOCAL_HOST =
  /(^|\.)(localhost|local|internal)\.?$|^(0|10|127|169\.254|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+)+$|^\[(::|f[cde])/;

export function faultInUrl({ url, allowLocalTargets }: Request): string | null {
  if (/^[^/]*\/\/[^/?#]*\{/.test(url)) return "Keep placeholders out of the host, so that no ticket can choose it";
  const { error } = webUrl.safeParse(url);
  if (error) return error.issues[0]?.message ?? null;
  const isLocal = LOCAL_HOST.test(new URL(url).hostname);
  return isLocal && !allowLocalTargets ? "This is a local address. Set allowLocalTargets if you mean it" : null;
}

/** Dots alone would climb the path, however they are encoded. */
const inUrl = (value: string) => encodeURIComponent(value).replace(/^\.+$/, "_");
const inHeader = (value: string) => value.replace(/[^ -~]/gu, encodeURIComponent);

function inBody(contentType: string): ((value: string) => string) | undefined {
  if (/json/i.test(contentType)) return (value) => JSON.stringify(value).slice(1, -1);
  if (/urlencoded/i.test(contentType)) return encodeURIComponent;
  if (/xml|html/i.test(contentType)) return (value) => value.replace(/[<>&"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return undefined;
}

export function httpRequest(ctx: BoardContext, action: Request, scene: Scene): Result {
  const { method, timeoutSeconds } = action;
  const values = valuesIn(ctx, scene);
  const own = Object.entries(action.headers).map(([name, value]) => [
    name.toLowerCase(),
    inHeader(fill(value, values)),
  ]);
  const headers: Record<string, string> = {
    "user-agent": "Signalbox",
    "idempotency-key": randomId(ctx),
    ...(method !== "GET" && { "content-type": action.contentType }),
    ...Object.fromEntries(own),
  };
  const url = fill(action.url, values, inUrl);
  const body = method === "GET" ? undefined : fill(action.body, values, inBody(headers["content-type"] ?? ""));
  const order = { type: "request", method, url, headers, body, timeoutSeconds } as const;
  return { ...waiting(ERRAND, `Sending a request to ${new URL(url).host}`), order };
}
