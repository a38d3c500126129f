/**
 * The routes whose body is a file. Anyone who may comment can upload, and the dashboard shares this origin, so only
 * raster images are served under their type. All else is a download of unknown bytes, which `nosniff` keeps a browser
 * from running as a page or a script.
 */
import { type Context, Hono } from "hono";
import { limits } from "../protocol/limits.ts";
import { type Reply, routes } from "../protocol/operations.ts";
import { refuse } from "../protocol/refusal.ts";
import type { App } from "./app.ts";
import { authenticate } from "./auth/authenticate.ts";
import { limitBody } from "./input.ts";
import { perform } from "./perform.ts";
import { patternOf } from "./routes.ts";

export const attachments = new Hono<App>();

for (const name of ["createAttachment", "createLooseAttachment", "importFile"] as const) {
  attachments.post(patternOf(routes[name]), limitBody(limits.attachmentBytes), async (c) => {
    const actor = await authenticate(c);
    if (/^multipart\//i.test(c.req.header("Content-Type") ?? "")) {
      throw refuse(
        "malformed-request",
        "Send the file itself as the body, as curl --data-binary does, and not a form.",
      );
    }
    const fields = { ...c.req.query(), ...c.req.param(), content: new Uint8Array(await c.req.arrayBuffer()) };
    const attachment = await perform(c.env, actor, name, fields, c.req.header("Idempotency-Key"));
    return c.json(attachment as Reply<typeof name>, 201);
  });
}

attachments.get(patternOf(routes.getAttachmentContent), async (c) => {
  const found = await perform(c.env, await authenticate(c), "getAttachmentContent", c.req.param());
  return serveFile(c, found as Reply<"getAttachmentContent">);
});

attachments.get(patternOf(routes.getMessageFile), async (c) => {
  const found = await perform(c.env, await authenticate(c), "getMessageFile", c.req.param());
  return serveFile(c, { ...(found as Reply<"getMessageFile">), mediaType: "application/octet-stream" });
});

function serveFile(c: Context<App>, { name, mediaType, content }: Reply<"getMessageFile"> & { mediaType: string }) {
  const disposition = mediaType.startsWith("image/") ? "inline" : "attachment";
  return c.body(content, 200, {
    "Content-Type": mediaType,
    "Content-Disposition": `${disposition}; filename*=UTF-8''${encodeParameter(name)}`,
  });
}

/** RFC 8187 allows fewer characters than a URL does. */
const encodeParameter = (text: string) =>
  encodeURIComponent(text).replace(/['()*]/g, (char) => `%${char.charCodeAt(0).toString(16)}`);
