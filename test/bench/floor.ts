import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import { makeTempDir } from "../support/repository.ts";
import type { Side } from "./side.ts";

/** Runs `workers/floor.js` under the product's workerd, with its storage on the same disk, and no assets in front of it. */
export async function startFloor(): Promise<Side & AsyncDisposable> {
  const manifest = JSON.parse(readFileSync(join(import.meta.dirname, "../../dist/worker/manifest.json"), "utf8"));
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "workers/floor.js")],
    ...{ bundle: true, write: false, format: "esm", external: ["cloudflare:*", "node:*"] },
  });
  const token = randomUUID();
  const config = {
    name: "floor",
    compatibilityDate: manifest.compatibilityDate,
    manifest: { mainModule: "floor.js", modules: { "floor.js": { type: "esm", contents: outputFiles[0].text } } },
    env: {
      TOKEN: { type: "json", value: token },
      FLOOR: { type: "durable-object", worker: "floor", exportName: "Floor" },
    },
    exports: { Floor: { type: "durable-object", storage: "sqlite" } },
  };
  const folder = await makeTempDir();
  const shared = { host: "127.0.0.1", port: 0, cf: false, resourcePersistencePath: folder };
  const miniflare = new Miniflare({ ...shared, workers: [{ config }] });
  const { origin: url } = await miniflare.ready;

  return {
    url,
    api: createClient(routes, { url, token }),
    openBoard: async () => token,
    addHeartbeat: async () => `${url}/ping/${token}`,
    async [Symbol.asyncDispose]() {
      await miniflare.dispose();
      await rm(folder, { recursive: true });
    },
  };
}
