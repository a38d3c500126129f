import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { build } from "esbuild";
import type { Manifest } from "../../cli/serve/manifest.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { makeTempDir } from "../support/repository.ts";

const built = join(import.meta.dirname, "../../dist/worker");

export const readManifest = async (): Promise<Manifest> =>
  JSON.parse(await readFile(join(built, "manifest.json"), "utf8"));

/** A control plane with no cron, whose Worker is `entry`. That imports the built one as "./index.js". */
export async function startWrapped(entry: string): Promise<ControlPlane> {
  const folder = await makeTempDir();
  await cp(built, folder, { recursive: true });
  await build({
    ...{ entryPoints: [join(import.meta.dirname, entry)], outfile: join(folder, "wrapper.js") },
    ...{ bundle: true, format: "esm", external: ["./index.js", "cloudflare:*", "node:*"] },
  });
  const manifest = await readManifest();
  manifest.mainModule = "wrapper.js";
  manifest.modules.push({ path: "wrapper.js", type: "esm" });
  manifest.assets.directory = relative(folder, join(built, manifest.assets.directory));
  manifest.crons = [];
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));
  return startControlPlane(folder).finally(() => rm(folder, { recursive: true }));
}
