import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Cron } from "croner";
import { Miniflare, type MiniflareOptions, type WorkerOptions } from "miniflare";
import { CommandFailure, hasCode } from "../failure.ts";
import type { Manifest } from "./manifest.ts";
import { migrate } from "./migrate.ts";

export interface WorkerSettings {
  bundleFolder: string;
  dataFolder: string;
  port: number;
  adminToken: string;
  /** Where people reach it, when that is through a tunnel or a reverse proxy. */
  publicUrl?: string;
}

/** Runs the built Worker as Cloudflare would, until this process ends, and resolves with its origin. */
export async function runWorker(settings: WorkerSettings): Promise<string> {
  const manifest: Manifest = JSON.parse(readFileSync(join(settings.bundleFolder, "manifest.json"), "utf8"));
  const shared = { host: "127.0.0.1", cf: false, resourcePersistencePath: join(settings.dataFolder, "state") };
  await migrateDatabases(manifest, shared);

  const workers = [{ config: workerConfig(manifest, settings) }];
  const miniflare = new Miniflare({ ...shared, port: settings.port, workers });
  const { origin } = await miniflare.ready.catch((error: unknown) => {
    if (!hasCode(error, "ERR_ADDRESS_IN_USE")) throw error;
    throw new CommandFailure(
      `Port ${settings.port} is in use. Stop what listens there, or choose another with --port.`,
    );
  });

  // Miniflare fires no cron trigger by itself. The first sweep makes up for those missed while nothing was serving.
  for (const cron of manifest.crons) {
    const report = (error: unknown) => console.error(`The sweep failed, and runs again on "${cron}":`, error);
    void new Cron(cron, { timezone: "UTC", protect: true, catch: report }, () => sweep(miniflare, cron)).trigger();
  }
  return origin;
}

/** In a workerd of its own, so that no request or alarm meets a database that is only half migrated. */
export async function migrateDatabases(manifest: Manifest, shared: Omit<MiniflareOptions, "workers">): Promise<void> {
  const config: WorkerOptions["config"] = {
    name: "migrations",
    compatibilityDate: manifest.compatibilityDate,
    manifest: { mainModule: "empty.js", modules: { "empty.js": { type: "esm", contents: "export default {}" } } },
    env: databaseBindings(manifest),
  };
  const miniflare = new Miniflare({ ...shared, port: 0, workers: [{ config }] });
  for (const { binding, migrations } of manifest.databases) {
    await migrate(await miniflare.getD1Database(binding), migrations);
  }
  await miniflare.dispose();
}

const databaseBindings = ({ databases }: Manifest) =>
  Object.fromEntries(databases.map(({ binding, id }) => [binding, { type: "d1" as const, id }]));

async function sweep(miniflare: Miniflare, cron: string): Promise<void> {
  const { outcome } = await (await miniflare.getWorker()).scheduled({ cron });
  if (outcome !== "ok") throw new Error(`The Worker's scheduled handler ended with "${outcome}".`);
}

export function workerConfig(manifest: Manifest, settings: WorkerSettings): WorkerOptions["config"] {
  const { bundleFolder, adminToken, publicUrl } = settings;
  const { name, durableObjects } = manifest;
  const { binding: assetsBinding, ...assets } = manifest.assets;
  const vars = Object.entries({
    ...manifest.vars,
    SIGNALBOX_ADMIN_TOKEN: adminToken,
    ...(publicUrl && { SIGNALBOX_PUBLIC_URL: publicUrl }),
  });
  return {
    name,
    compatibilityDate: manifest.compatibilityDate,
    compatibilityFlags: manifest.compatibilityFlags,
    manifest: {
      mainModule: manifest.mainModule,
      modulesRoot: bundleFolder,
      modules: Object.fromEntries(
        manifest.modules.map(({ path, type }) => [
          path,
          { type, contents: readFileSync(join(bundleFolder, path), "utf8") },
        ]),
      ),
    },
    env: Object.fromEntries([
      ...vars.map(([binding, value]) => [binding, { type: "json", value }]),
      ...Object.entries(databaseBindings(manifest)),
      ...durableObjects.map(({ binding, className }) => [
        binding,
        { type: "durable-object", worker: name, exportName: className },
      ]),
      ...(assetsBinding ? [[assetsBinding, { type: "assets" }]] : []),
    ]),
    exports: Object.fromEntries(
      durableObjects.map(({ className }) => [className, { type: "durable-object", storage: "sqlite" }]),
    ),
    assets: { ...assets, directory: join(bundleFolder, assets.directory), hasUserWorker: true },
  };
}
