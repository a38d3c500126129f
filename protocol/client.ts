// Only types come from the operations, so a browser bundle that passes plain `routes` carries no schema.
import type { Route } from "./operation.ts";
import type { Reply, Request, RoutedName } from "./operations.ts";
import { type Problem, Refusal, refuse } from "./refusal.ts";

export interface ClientOptions {
  /** The control plane's origin; empty in the dashboard. */
  url: string;
  /** Absent in the dashboard, which has a cookie. */
  token?: string;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface CallOptions {
  /** Send the same key with every attempt at one POST, and it has one effect. */
  idempotencyKey?: string;
  signal?: AbortSignal;
}

/** Rejects with a `Refusal` when the control plane answers no, and with fetch's own error when nothing answers. */
export type Client = { [Name in RoutedName]: (input: Request<Name>, options?: CallOptions) => Promise<Reply<Name>> };

export function createClient(routes: Record<RoutedName, Route>, client: ClientOptions): Client {
  const methods = Object.entries(routes).map(([name, route]) => [
    name,
    (input: Record<string, unknown>, call: CallOptions = {}) => send(route, input, client, call),
  ]);
  return Object.fromEntries(methods);
}

async function send(route: Route, input: Record<string, unknown>, client: ClientOptions, call: CallOptions) {
  const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = route.path.replace(/\{(\w+)\}/g, (_, field: string) => {
    fields.delete(field);
    return encodeURIComponent(String(input[field]));
  });
  const file = route.raw === "request" ? (input.content as Uint8Array<ArrayBuffer>) : undefined;
  if (file) fields.delete("content");
  const isJson = !file && route.method !== "GET" && route.method !== "DELETE";
  const query = new URLSearchParams();
  if (!isJson) for (const [field, value] of fields) query.set(field, String(value));

  const headers = new Headers();
  if (client.token) headers.set("Authorization", `Bearer ${client.token}`);
  if (call.idempotencyKey) headers.set("Idempotency-Key", call.idempotencyKey);
  if (isJson) headers.set("Content-Type", "application/json");

  const response = await (client.fetch ?? fetch)(`${client.url}/api/v1${path}${query.size > 0 ? `?${query}` : ""}`, {
    method: route.method,
    headers,
    body: isJson ? JSON.stringify(Object.fromEntries(fields)) : file,
    signal: call.signal,
  });
  if (response.status === 204) return null;
  if (response.ok && route.raw === "reply") return readFile(response);

  const type = response.headers.get("Content-Type") ?? "";
  if (response.ok && type.startsWith("application/json")) return response.json();
  if (type.startsWith("application/problem+json")) throw new Refusal((await response.json()) as Problem);
  await response.body?.cancel();
  throw refuse("unavailable", `${response.url} answered ${response.status}, and not as Signalbox does.`);
}

async function readFile(response: Response): Promise<Reply<"getAttachmentContent">> {
  const [, name = ""] = response.headers.get("Content-Disposition")?.split("filename*=UTF-8''") ?? [];
  const mediaType = response.headers.get("Content-Type") ?? "";
  return { name: decodeURIComponent(name), mediaType, content: new Uint8Array(await response.arrayBuffer()) };
}
