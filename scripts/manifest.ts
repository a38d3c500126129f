import { globSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join, relative } from "node:path";
import { experimental_readRawConfig, unstable_readConfig, unstable_splitSqlQuery } from "wrangler";
import type { Manifest, Migration } from "../cli/serve/manifest.ts";

const moduleTypes = { ".js": "esm", ".sql": "text", ".txt": "text", ".html": "text" } as const;

/** Writes what `serve` needs from wrangler.toml beside the bundle, so that the two cannot disagree. */
export function writeManifest(configPath: string, bundleFolder: string): void {
  const config = unstable_readConfig({ config: configPath });
  const project = dirname(configPath);
  const { name, main, assets, compatibility_date: compatibilityDate } = config;
  if (!name || !main || !compatibilityDate || !assets?.directory) {
    throw new Error(`${configPath} must set name, main, compatibility_date and assets.directory.`);
  }

  const manifest: Manifest = {
    name,
    compatibilityDate,
    compatibilityFlags: config.compatibility_flags,
    mainModule: `${basename(main, extname(main))}.js`,
    modules: Object.entries(moduleTypes).flatMap(([extension, type]) =>
      globSync(`**/*${extension}`, { cwd: bundleFolder }).map((path) => ({ path, type })),
    ),
    vars: config.vars,
    durableObjects: config.durable_objects.bindings.map((object) => ({
      binding: object.name,
      className: object.class_name,
    })),
    databases: config.d1_databases.map((database) => ({
      binding: database.binding,
      id: database.database_name ?? database.binding,
      migrations: readMigrations(join(project, database.migrations_dir ?? "migrations")),
    })),
    assets: {
      directory: relative(bundleFolder, join(project, assets.directory)),
      binding: assets.binding,
      notFoundHandling: assets.not_found_handling,
      runWorkerFirst: assets.run_worker_first,
    },
    crons: config.triggers.crons ?? [],
    wranglerConfig: { ...experimental_readRawConfig({ config: configPath }).rawConfig },
  };
  writeFileSync(join(bundleFolder, "manifest.json"), JSON.stringify(manifest, null, 2));
}

function readMigrations(folder: string): Migration[] {
  return globSync("*.sql", { cwd: folder })
    .sort()
    .map((name) => ({ name, statements: unstable_splitSqlQuery(readFileSync(join(folder, name), "utf8")) }));
}
