/**
 * A reply that is a file. Anyone who may comment can upload, and the dashboard shares this origin, so only raster
 * images are stored with their type. All else is a download of unknown bytes, which `nosniff` keeps a browser from
 * running as a page or a script.
 */
import type { Context } from "hono";

export interface Download {
  name: string;
  mediaType?: string;
  content: Uint8Array<ArrayBuffer>;
}

export function serveFile(c: Context, { name, mediaType = "application/octet-stream", content }: Download) {
  const disposition = mediaType.startsWith("image/") ? "inline" : "attachment";
  return c.body(content, 200, {
    "Content-Type": mediaType,
    "Content-Disposition": `${disposition}; filename*=UTF-8''${encodeParameter(name)}`,
  });
}

/** RFC 8187 allows fewer characters than a URL does. */
const encodeParameter = (text: string) =>
  encodeURIComponent(text).replace(/['()*]/g, (char) => `%${char.charCodeAt(0).toString(16)}`);
