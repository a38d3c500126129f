/** The ping protocol of Healthchecks, down to its plain-text answers, so that a script need change only the host. */
import type { Context } from "hono";
import * as z from "zod";
import { openDatabase } from "../../directory/context.ts";
import { findPingBoard } from "../../directory/pings.ts";
import type { Bindings } from "../../durable-objects/runtime/bindings.ts";
import { readUpTo } from "../../durable-objects/runtime/body.ts";
import { dispatch } from "../../durable-objects/runtime/dispatch.ts";
import { signalbox } from "../../protocol/actors.ts";
import { limits } from "../../protocol/limits.ts";
import type { Input, Reply } from "../../protocol/operations.ts";
import type { App } from "../app.ts";

const PATH =
  /^\/ping\/(?:(?<uuid>[0-9a-f-]{36})|(?<key>[\w-]{22})\/(?<slug>[\w-]{1,100}))(?:\/(?<signal>start|fail|log|\d+))?\/?$/i;

function meaningOf(signal: string | undefined): Pick<Input<"ping">, "result" | "status"> {
  if (signal === "start" || signal === "log") return { result: signal, status: null };
  if (signal === "fail" || signal === undefined) return { result: signal ? "down" : "up", status: null };
  return { result: Number(signal) === 0 ? "up" : "down", status: Number(signal) };
}

/** By address, which spares a D1 read per ping. The board's monitors check the address too, so an old entry misleads nobody. */
const knownBoards = new Map<string, string>();

async function deliver(env: Bindings, ping: Omit<Input<"ping">, "slug">) {
  const sendTo = (slug: string) => dispatch(env, "ping", { ...ping, slug }, signalbox);
  const known = knownBoards.get(ping.address);
  const result = known && (await sendTo(known));
  if (result && (result.ok || result.problem.retryAfterSeconds)) return result;

  knownBoards.delete(ping.address);
  const slug = await findPingBoard(openDatabase(env.DB), ping.address);
  if (!slug) return undefined;
  knownBoards.set(ping.address, slug);
  return sendTo(slug);
}

export async function receivePing(c: Context<App>): Promise<Response> {
  const { uuid, key, slug: pingSlug, signal } = PATH.exec(c.req.path)?.groups ?? {};
  const address = uuid?.toLowerCase() ?? key;
  const meaning = meaningOf(signal?.toLowerCase());
  const rid = c.req.query("rid")?.toLowerCase() ?? null;
  const { text } = await readUpTo(c.req.raw.body, limits.pingBodyBytes);

  if (!address) return c.text("not found", 404);
  if ((meaning.status ?? 0) > 255 || pingSlug !== pingSlug?.toLowerCase()) return c.text("invalid url format", 400);
  if (rid !== null && !z.guid().safeParse(rid).success) return c.text("invalid uuid format", 400);

  const result = await deliver(c.env, {
    address,
    pingSlug,
    create: c.req.query("create") === "1",
    ...meaning,
    rid,
    // It may become part of an alert, and no command can be given a variable with a NUL in it.
    body: text.replaceAll("\0", ""),
  });
  if (!result?.ok) {
    const retryAfterSeconds = result?.problem.retryAfterSeconds;
    if (!retryAfterSeconds) return c.text("not found", 404);
    return c.text("rate limited", 429, { "Retry-After": String(retryAfterSeconds) });
  }
  const headers = { "Ping-Body-Limit": String(limits.pingBodyBytes), "Access-Control-Allow-Origin": "*" };
  return (result.value as Reply<"ping">).created ? c.text("Created", 201, headers) : c.text("OK", 200, headers);
}
