import type * as z from "zod";
import type { Role } from "./actors.ts";

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
/** "everywhere" is for operations that the Worker answers by asking every store. */
export type StoreName = "directory" | "workspace" | "alerts" | "board" | "monitors" | "everywhere";

export interface Route {
  method: Method;
  /** Under `/api/v1`, with `{name}` for each input field that travels in the path. */
  path: string;
  /** Which body is a file's bytes and not JSON. They are the field `content`; a request's others go in the query string. */
  raw?: "request" | "reply";
  /** The largest body that it takes, where that is not `limits.requestBytes`. */
  maxBytes?: number;
}

/** One thing that can be asked of the control plane. */
export interface Operation {
  summary: string;
  store: StoreName;
  /** Absent for the messages that the control plane's parts send each other. */
  route?: Route & { status?: 201 };
  /** "anyone" needs no credential. */
  roles: readonly Role[] | "anyone";
  /** Not for every admin: it reads or replaces all that the stores hold. */
  needsAdminSecret?: true;
  /** Open to those who may see only some boards, though its path names none. The handler keeps to `boardsOf(actor)`. */
  forAnyBoard?: true;
  /** Fields that the path does not name go in the query string (GET, DELETE) or the JSON body. */
  input: z.ZodObject;
  /** Reads a body that need not be strict JSON. */
  readBody?(text: string): object;
  /** A null reply is sent as 204. */
  reply: z.ZodType;
  /** The reply's `revision` is its ETag, and `If-Match` fills the input's `ifRevision`. */
  versioned?: true;
  /** Leaves an entry in the audit log. */
  audited?: true;
  /** Input fields that the audit log must not hold. */
  secretFields?: readonly string[];
  /** Changes nothing, as a GET route implies. */
  reads?: true;
  /** Its null reply means that there is nothing yet, which is not worth an idempotency record's written rows. */
  polls?: true;
  /** Its name as an MCP tool. */
  tool?: string;
}

export const operation = <const Declared extends Operation>(declared: Declared) => declared;
