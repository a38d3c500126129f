/** The built Worker under a clock that can be set back, so that a month of work goes through the real API in a minute. */
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { serveLocally } from "../../cli/serve/control-plane.ts";
import type { Manifest } from "../../cli/serve/manifest.ts";
import { createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import { iso, MINUTE } from "../../protocol/time.ts";
import { root } from "../../scripts/tools.ts";

export type Past = Awaited<ReturnType<typeof servePast>>;

/** An alarm in the past would fire without end. None is needed, since every call first does what is due. */
const withClock = ({ mainModule, durableObjects }: Manifest) => `
import worker, * as built from "./${mainModule}";
${durableObjects.map(({ className: name }) => `export class ${name} extends built.${name} { alarm() {} }`).join("\n")}
export default {
  scheduled() {},
  fetch(request, env, context) {
    const now = Number(request.headers.get("X-Now"));
    Date.now = () => now;
    return worker.fetch(request, env, context);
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

  let now = startMs;
  function fetchThen(address: string, init: RequestInit = {}) {
    const headers = new Headers(init.headers);
    headers.set("X-Now", String(now));
    return fetch(address, { ...init, headers });
  }
  const apiFor = (token: string) => createClient(routes, { url, token, fetch: fetchThen });
  return {
    api: apiFor(adminToken),
    apiFor,
    fetch: fetchThen,
    stop,
    time: () => iso(now),
    skipTo(ms: number) {
      now = Math.max(now, Math.round(ms));
    },
    pass(minutes: number) {
      now += Math.round(minutes * MINUTE);
    },
  };
}
