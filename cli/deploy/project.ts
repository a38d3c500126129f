import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { packageFolder } from "../installation.ts";
import type { Manifest, Migration } from "../serve/manifest.ts";
import { DEPLOYED_VERSION } from "./plan.ts";
import type { Database } from "./survey.ts";

const bundleFolder = join(packageFolder, "dist/worker");

export type Release = Manifest & { version: string; migrations: Migration[] };

/** The built Worker that came with this command: the same files that `serve` runs. */
export function readRelease(): Release {
  const built: Manifest = JSON.parse(readFileSync(join(bundleFolder, "manifest.json"), "utf8"));
  return { ...built, version: manifest.version, migrations: built.databases.flatMap((each) => each.migrations) };
}

export interface Settings {
  name: string;
  database: Partial<Database>;
  domain?: string;
  vars: Record<string, string>;
}

/** Makes a folder into a wrangler project for a release, so that nothing is bundled again or written into the package. */
export function writeProject(folder: string, release: Release, { name, database, domain, vars }: Settings): void {
  mkdirSync(join(folder, "migrations"));
  for (const migration of release.migrations) {
    const sql = migration.statements.map((statement) => `${statement};\n`).join("");
    writeFileSync(join(folder, "migrations", migration.name), sql);
  }

  const { wranglerConfig } = release;
  const config = {
    ...wranglerConfig,
    name,
    main: join(bundleFolder, release.mainModule),
    no_bundle: true,
    assets: { ...Object(wranglerConfig.assets), directory: join(bundleFolder, release.assets.directory) },
    d1_databases: [{ binding: "DB", database_name: database.name, database_id: database.uuid }],
    vars: { ...release.vars, ...vars, [DEPLOYED_VERSION]: release.version },
    // What an earlier deploy or the dashboard has set outlives a deploy that does not mention it.
    keep_vars: true,
    workers_dev: true,
    // They would keep every earlier version answering, with its own admin secret, on today's data.
    preview_urls: false,
    ...(domain && { routes: [{ pattern: domain, custom_domain: true }] }),
  };
  writeFileSync(join(folder, "wrangler.json"), JSON.stringify(config, null, 2));
}
