import type { Context } from "hono";
import type { Operation } from "../protocol/operation.ts";
import { refuse, refuseField } from "../protocol/refusal.ts";

/** An operation's fields, gathered from the path, the query string or body, and `If-Match`. */
export async function gatherInput(c: Context, operation: Operation): Promise<object> {
  const hasBody = !["GET", "HEAD", "DELETE"].includes(c.req.method);
  const fields = hasBody ? await readObject(c) : withoutBlanks(c.req.query());
  return { ...fields, ...(operation.versioned && hasBody && ifMatch(c)), ...c.req.param() };
}

/** `?status=&q=` is how a form says that it does not filter. */
const withoutBlanks = (query: object) => Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ""));

export async function readJson(c: Context): Promise<unknown> {
  const bytes = await c.req.arrayBuffer();
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false }).decode(bytes);
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    throw refuse(
      "malformed-request",
      `The body is not JSON in UTF-8: ${error instanceof Error ? error.message : error}`,
    );
  }
}

async function readObject(c: Context): Promise<object> {
  const body = await readJson(c);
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
