import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { limits } from "../protocol/limits.ts";
import type { Operation } from "../protocol/operation.ts";
import { Refusal, refuse, refuseField } from "../protocol/refusal.ts";

/** A body that declares its length is refused before any of it is read. */
export const limitBody = (maxBytes: number = limits.requestBytes) =>
  bodyLimit({
    maxSize: maxBytes,
    onError() {
      throw refuse("too-large", `The body is larger than ${maxBytes} bytes.`);
    },
  });

/** An operation's fields, gathered from the path, the query string or body, and `If-Match`. */
export async function gatherInput(c: Context, operation: Operation): Promise<object> {
  if (operation.route?.raw === "request") return { ...c.req.query(), ...c.req.param(), content: await readFile(c) };
  const hasBody = !["GET", "HEAD", "DELETE"].includes(c.req.method);
  const fields = hasBody ? await readFields(c, operation) : withoutBlanks(c.req.query());
  return { ...fields, ...(operation.versioned && hasBody && ifMatch(c)), ...c.req.param() };
}

/** `?status=&q=` is how a form says that it does not filter. */
export const withoutBlanks = (query: object) =>
  Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ""));

async function readFile(c: Context): Promise<Uint8Array> {
  if (/^multipart\//i.test(c.req.header("Content-Type") ?? "")) {
    throw refuse("malformed-request", "Send the file itself as the body, as curl --data-binary does, and not a form.");
  }
  return new Uint8Array(await c.req.arrayBuffer());
}

async function readBody<Body>(c: Context, parse: (text: string) => Body): Promise<Body> {
  const bytes = await c.req.arrayBuffer();
  try {
    return parse(new TextDecoder("utf-8", { fatal: true, ignoreBOM: false }).decode(bytes).trimEnd() || "{}");
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw refuse(
      "malformed-request",
      `The body is not JSON in UTF-8: ${error instanceof Error ? error.message : error}`,
    );
  }
}

export const readJson = (c: Context) => readBody<unknown>(c, JSON.parse);

async function readFields(c: Context, operation: Operation): Promise<object> {
  const body = await readBody<unknown>(c, operation.readBody ?? JSON.parse);
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  throw refuse("malformed-request", "The body must be a JSON object.");
}

function ifMatch(c: Context): { ifRevision?: number } {
  const header = c.req.header("If-Match");
  if (header === undefined || header === "*") return {};
  const revision = /^(?:W\/)?"?(\d{1,15})"?$/.exec(header)?.[1];
  if (revision === undefined) throw refuseField("If-Match", 'Send the ETag that you read, such as "3"');
  return { ifRevision: Number(revision) };
}
