/** The built Worker under a clock that can be set back, so that a month of work goes through the real API. */
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { serveLocally } from "../../cli/serve/control-plane.ts";
import type { Manifest } from "../../cli/serve/manifest.ts";
import { createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import { MINUTE } from "../../protocol/time.ts";
import { root } from "../../scripts/tools.ts";

export type Past = Awaited<ReturnType<typeof servePast>>;

/** An alarm in the past would fire without end, so none is set, and `/api/settle/<slug>` does their work. */
const withClock = ({ mainModule, durableObjects }: Manifest) => `
import worker, * as built from "./${mainModule}";
${durableObjects.map(({ className: name }) => `export class ${name} extends built.${name} { arm() {} }`).join("\n")}
const realNow = Date.now;
export default {
  scheduled() {},
  async fetch(request, env, context) {
    const behindMs = Number(request.headers.get("X-Behind-Ms"));
    Date.now = () => realNow() - behindMs;
    const slug = request.url.split("/settle/")[1];
    if (!slug) return worker.fetch(request, env, context);
    for (const namespace of [env.BOARD, env.MONITORS]) await namespace.getByName(slug).sweep();
    await env.ALERTS.getByName("alerts").sweep();
    return new Response();
  },
};`;

export async function servePast(scratch: string, dataFolder: string, startMs: number) {
  await cp(join(root, "dist"), scratch, { recursive: true });
  const bundleFolder = join(scratch, "worker");
  const manifest: Manifest = JSON.parse(await readFile(join(bundleFolder, "manifest.json"), "utf8"));
  const modules = [...manifest.modules, { path: "past.js", type: "esm" }];
  await writeFile(join(bundleFolder, "past.js"), withClock(manifest));
  await writeFile(join(bundleFolder, "manifest.json"), JSON.stringify({ ...manifest, mainModule: "past.js", modules }));
  const { url, adminToken, stop } = await serveLocally({ dataFolder, bundleFolder, port: 0 });

  let behindMs = Date.now() - startMs;
  function fetchThen(address: string, init: RequestInit = {}) {
    const headers = new Headers(init.headers);
    headers.set("X-Behind-Ms", String(behindMs));
    return fetch(address, { ...init, headers });
  }
  const apiFor = (token: string) => createClient(routes, { url, token, fetch: fetchThen });
  return {
    api: apiFor(adminToken),
    apiFor,
    fetch: fetchThen,
    stop,
    settle: (slug: string) => fetchThen(`${url}/api/settle/${slug}`),
    now: () => Date.now() - behindMs,
    skipTo(ms: number) {
      behindMs = Math.min(behindMs, Date.now() - ms);
    },
    pass(minutes: number) {
      behindMs -= Math.round(minutes * MINUTE);
    },
  };
}
