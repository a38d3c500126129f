/**
 * Nothing outside the sandbox may read what an agent could have changed. So setup, which runs outside, uses the user's
 * own package caches, which agents can only read; and an agent's commands get caches that last for one run. Those start
 * with links to what a build needs from the user's, so that what setup installed is found with no network.
 */
import { existsSync } from "node:fs";
import { mkdir, readdir, symlink } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { cargoHome, type Environment, homeDir } from "./environment.ts";

/** These hold the installation itself, which the agent must be able to change, so setup puts it in the run's folder. */
const installations = { DENO_DIR: "deno", POETRY_VIRTUALENVS_PATH: "virtualenvs" };

/** Many tools follow XDG_CACHE_HOME only on Linux, so they are named as well. */
const caches = {
  XDG_CACHE_HOME: "xdg",
  npm_config_cache: "npm",
  npm_config_devdir: "node-gyp",
  PNPM_HOME: "pnpm",
  COREPACK_HOME: "corepack",
  YARN_GLOBAL_FOLDER: "yarn",
  BUN_INSTALL_CACHE_DIR: "bun",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  POETRY_CACHE_DIR: "poetry",
  GOCACHE: "go-build",
  GOPATH: "go",
  GOMODCACHE: "go/pkg/mod",
  CARGO_HOME: "cargo",
  COMPOSER_CACHE_DIR: "composer",
};

const within = (dir: string, folders: Record<string, string>) =>
  Object.fromEntries(Object.entries(folders).map(([name, folder]) => [name, join(dir, folder)]));

export const setupVariables = (dir: string) => within(dir, installations);

export const cacheVariables = (dir: string): Record<string, string> => ({
  ...within(dir, { ...installations, ...caches }),
  // Or Go makes its folders read-only, and they could not be removed.
  GOFLAGS: "-modcacherw",
});

/** A folder of the user's, its place in a run's cache, and how deep in it lie the things that are linked whole. */
type Loan = [from: string, to: string, depth: number];

function loans(env: Environment): Loan[] {
  const xdg = env.XDG_CACHE_HOME ?? join(homeDir(env), ".cache");
  const cargo = cargoHome(env);
  const go = env.GOPATH?.split(delimiter)[0] || join(homeDir(env), "go");
  return [
    [join(xdg, "ms-playwright"), "xdg/ms-playwright", 1],
    [join(xdg, "Cypress"), "xdg/Cypress", 1],
    [join(xdg, "node/corepack/v1"), "corepack/v1", 2],
    [join(go, "pkg/mod/cache/download"), "go/pkg/mod/cache/download", Number.POSITIVE_INFINITY],
    [join(cargo, "registry/index"), "cargo/registry/index", Number.POSITIVE_INFINITY],
    [join(cargo, "registry/cache"), "cargo/registry/cache", 2],
    [join(cargo, "git/db"), "cargo/git/db", 1],
    // Cargo has one variable for both its downloads and the user's settings.
    [join(cargo, "config.toml"), "cargo/config.toml", 0],
    [join(cargo, "credentials.toml"), "cargo/credentials.toml", 0],
  ];
}

/** What a tool writes to whenever it adds something, and makes again if it is missing. */
const bookkeeping = /^(\.links|__dirlock|list|.*\.lock)$/;

/** Makes a run's cache. After setup, so that it has what setup installed. */
export async function createCache(dir: string, env: Environment): Promise<void> {
  await mkdir(join(dir, caches.CARGO_HOME), { recursive: true });
  for (const [from, to, depth] of loans(env)) if (existsSync(from)) await lend(from, join(dir, to), depth);
}

/** The folders above the links are the run's own, so a tool can put more beside them. */
async function lend(from: string, to: string, depth: number): Promise<void> {
  if (depth === 0) return symlink(from, to);
  await mkdir(to, { recursive: true });
  const entries = await readdir(from, { withFileTypes: true });
  await Promise.all(
    entries
      .filter((entry) => !bookkeeping.test(entry.name) || (entry.isDirectory() && depth > 1))
      .map((entry) => lend(join(from, entry.name), join(to, entry.name), entry.isDirectory() ? depth - 1 : 0)),
  );
}
