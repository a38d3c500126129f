/**
 * Where a run's package managers keep what they download, since the sandbox lets nothing be written in the home folder.
 * Setup fills it first, so the agent finds what setup installed. It is never used again, because nothing outside the
 * sandbox may read what an agent could have changed. The price is that every setup starts with an empty cache.
 */
import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { type Environment, homeDir } from "./environment.ts";

/** Many tools follow XDG_CACHE_HOME only on Linux, so they are named as well. */
const folders = {
  XDG_CACHE_HOME: "xdg",
  npm_config_cache: "npm",
  npm_config_devdir: "node-gyp",
  PNPM_HOME: "pnpm",
  COREPACK_HOME: "corepack",
  YARN_GLOBAL_FOLDER: "yarn",
  BUN_INSTALL_CACHE_DIR: "bun",
  DENO_DIR: "deno",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  POETRY_CACHE_DIR: "poetry",
  GOCACHE: "go-build",
  GOPATH: "go",
  GOMODCACHE: "go/pkg/mod",
  CARGO_HOME: "cargo",
  COMPOSER_CACHE_DIR: "composer",
};

export const cacheVariables = (dir: string): Record<string, string> => ({
  ...Object.fromEntries(Object.entries(folders).map(([name, folder]) => [name, join(dir, folder)])),
  // Or Go makes its folders read-only, and they could not be removed.
  GOFLAGS: "-modcacherw",
});

export async function createCache(dir: string, env: Environment): Promise<void> {
  const cargoHome = join(dir, folders.CARGO_HOME);
  await mkdir(cargoHome, { recursive: true });
  // Cargo has one variable for both its downloads and the user's settings.
  for (const name of ["config.toml", "credentials.toml"]) {
    await symlink(join(env.CARGO_HOME ?? join(homeDir(env), ".cargo"), name), join(cargoHome, name));
  }
}
